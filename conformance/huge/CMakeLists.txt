target_sources(seam_conformance PRIVATE huge.c)

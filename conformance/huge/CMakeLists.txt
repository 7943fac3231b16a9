file(GLOB ops CONFIGURE_DEPENDS ops/*.c)
target_sources(seam_conformance PRIVATE formula.c perform.c plan.c region.c ${ops})

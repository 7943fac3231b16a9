file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(seam_conformance STATIC ${sources})
target_link_libraries(seam_conformance PUBLIC seam_supervisor PRIVATE seam_warnings)

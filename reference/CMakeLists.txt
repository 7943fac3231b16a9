file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/plugin\\.c$")
add_library(seam_reference_objects OBJECT ${sources})
target_link_libraries(seam_reference_objects PUBLIC seam_harness_flags PRIVATE seam_warnings)

# Three faces of the same code: for the harness, for users to link, and as a plug-in.
add_library(seam_reference STATIC $<TARGET_OBJECTS:seam_reference_objects>)
target_link_libraries(seam_reference PUBLIC seam_harness_flags)

add_library(seam-reference SHARED $<TARGET_OBJECTS:seam_reference_objects>)
target_link_libraries(seam-reference PRIVATE m INTERFACE $<BUILD_INTERFACE:seam::headers>)
set_target_properties(seam-reference PROPERTIES
  SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

seam_builtin_plugin(reference plugin.c $<TARGET_OBJECTS:seam_reference_objects>)
target_link_libraries(impl-reference PRIVATE m)
target_link_options(impl-reference PRIVATE -Wl,-Bsymbolic)

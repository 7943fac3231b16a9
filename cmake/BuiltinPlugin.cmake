# seam_builtin_plugin(NAME source...) builds and installs the plug-in that `--impl NAME` loads.
# Its target is impl-NAME.
function(seam_builtin_plugin name)
  add_library(impl-${name} MODULE ${ARGN})
  target_link_libraries(impl-${name} PRIVATE seam::headers seam_warnings)
  # Source lines for compute-sanitizer's reports. The machine code stays the same.
  target_compile_options(impl-${name} PRIVATE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-lineinfo>)
  set_target_properties(impl-${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${SEAM_PLUGIN_DIR})
  install(TARGETS impl-${name} LIBRARY DESTINATION ${SEAM_PLUGIN_SUBDIR})
endfunction()

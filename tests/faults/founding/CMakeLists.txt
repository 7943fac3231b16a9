# The founding bugs, patched into the real back ends. Each folder here plants those of one back end.

include(PatchedTree)

# seam_founding_plugin(NAME source...) builds faults/NAME.so. Its target is founding-NAME.
function(seam_founding_plugin name)
  add_library(founding-${name} MODULE ${ARGN})
  target_link_libraries(founding-${name} PRIVATE seam::headers)
  set_target_properties(founding-${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faults
    EXPORT_COMPILE_COMMANDS OFF)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

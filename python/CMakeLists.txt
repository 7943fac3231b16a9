# The bridge lies in lib/seam/python and the adapters one folder up, out of its import path: there,
# numpy.py and torch.py cannot hide the packages that they wrap.

function(seam_python_file source destination)
  configure_file(${source} ${SEAM_PLUGIN_DIR}/${destination} COPYONLY)
  cmake_path(GET destination PARENT_PATH folder)
  install(FILES ${SEAM_PLUGIN_DIR}/${destination} DESTINATION ${SEAM_PLUGIN_SUBDIR}/${folder})
endfunction()

file(GLOB bridge CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py */*.py)
foreach(file IN LISTS bridge)
  seam_python_file(${file} python/${file})
endforeach()

add_executable(seam-relay relay.c)
target_compile_definitions(seam-relay PRIVATE _GNU_SOURCE)
target_link_libraries(seam-relay PRIVATE seam_warnings)
set_target_properties(seam-relay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${SEAM_PLUGIN_DIR})
install(TARGETS seam-relay RUNTIME DESTINATION ${SEAM_PLUGIN_SUBDIR})
add_dependencies(seam seam-relay)

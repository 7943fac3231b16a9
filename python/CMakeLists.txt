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

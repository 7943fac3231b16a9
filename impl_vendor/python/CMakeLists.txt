# These cost nothing to build, so SEAM_WITH_VENDORS does not govern them.
foreach(name numpy torch jax onnxruntime pyopencl liger flaggems)
  seam_python_file(adapters/${name}_adapter.py ${name}.py)
endforeach()

file(GLOB shared CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} seam_adapters/*.py)
foreach(file IN LISTS shared)
  seam_python_file(${file} python/${file})
endforeach()

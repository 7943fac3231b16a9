# These cost nothing to build, so SEAM_WITH_VENDORS does not govern them.
foreach(name numpy torch)
  seam_python_file(adapters/${name}_adapter.py ${name}.py)
endforeach()

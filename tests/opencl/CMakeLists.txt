seam_pytest(opencl test_opencl.py)
seam_pytest(opencl-founding test_opencl_founding.py)

if(SEAM_HAVE_OPENCL)
  seam_unit_test(opencl-limits SOURCES limits.c LIBRARIES opencl_parts)
endif()

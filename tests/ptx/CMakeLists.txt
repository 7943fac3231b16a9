if(NOT TARGET seam-ptx)
  return()
endif()

seam_pytest(ptx-instructions test_instructions.py)
seam_pytest(ptx-programs test_programs.py)
seam_pytest(ptx-triton test_triton.py)

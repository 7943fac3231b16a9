seam_pytest(seamtest test_check.py)
seam_pytest(seamtest-arguments test_arguments.py)
seam_pytest(seamtest-triton test_triton.py)

seam_pytest(seamtest test_check.py)
seam_pytest(seamtest-triton test_triton.py)

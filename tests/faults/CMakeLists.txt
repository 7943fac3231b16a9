seam_pytest(faults test_faults.py)
seam_pytest(right-implementations test_different.py)
seam_pytest(huge test_huge.py)

seam_pytest(run test_run.py)

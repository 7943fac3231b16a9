seam_unit_test(openmp-variants SOURCES variants.c LIBRARIES openmp-operations)
seam_pytest(openmp test_openmp.py)
seam_pytest(openmp-founding test_openmp_founding.py)
seam_pytest(openmp-ratios test_ratios.py)

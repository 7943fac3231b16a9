seam_pytest(reference-values test_values.py)
seam_pytest(reference-numpy test_against_numpy.py)
seam_unit_test(reference-structure SOURCES test_structure.c LIBRARIES seam_cases)

add_library(test-subject MODULE subject.c)
target_link_libraries(test-subject PRIVATE seam::headers seam-reference)
set_target_properties(test-subject PROPERTIES
  PREFIX "" OUTPUT_NAME subject LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/check)

foreach(name usage unruly resume expectations diagnosis tap verdict builds signals strays outputs
        wrong_verdicts newer_operations)
  seam_pytest(check-${name} test_${name}.py)
endforeach()
seam_unit_test(check-conclusion SOURCES test_conclusion.c LIBRARIES seam_core)

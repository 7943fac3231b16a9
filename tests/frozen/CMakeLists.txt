# What has been released and must last. Never edit a pinned value or a sample: add new ones.

seam_unit_test(frozen-abi SOURCES test_abi.c LIBRARIES seam::headers)
seam_unit_test(frozen-op-abi SOURCES test_op_abi.c LIBRARIES seam::headers)
seam_unit_test(frozen-inputs SOURCES test_inputs.c LIBRARIES seam_conformance)
target_compile_definitions(test-frozen-inputs PRIVATE PINS="${CMAKE_CURRENT_SOURCE_DIR}/inputs.txt")
seam_pytest(frozen-files test_samples.py)

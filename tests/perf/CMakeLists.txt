seam_unit_test(perf-workloads SOURCES workloads.c LIBRARIES seam_perf seam_warnings)
seam_pytest(bench test_bench.py)
seam_pytest(bench-cases test_bench_cases.py)
seam_pytest(bench-faults test_bench_faults.py)

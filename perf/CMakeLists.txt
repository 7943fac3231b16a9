find_package(benchmark REQUIRED)

# What is timed, which the supervisor and the workers both know.
seam_op_sources(workloads ops)
add_library(seam_perf_jobs STATIC dataset.c job.c workload.c ops/copy.c ${workloads})
target_link_libraries(seam_perf_jobs PUBLIC seam_conformance PRIVATE seam_warnings)

add_library(seam_perf_worker STATIC
  worker/evict.c worker/offer.c worker/serve.c worker/slab.c worker/stopwatch.c worker/trial.c)
target_link_libraries(seam_perf_worker PUBLIC seam_perf_jobs PRIVATE seam_warnings)

add_library(seam_perf STATIC
  benchmark.c driver.cpp field.c heat.c plan.c roof.c run.c run_file.c table.c)
target_link_libraries(seam_perf PUBLIC seam_perf_jobs PRIVATE benchmark::benchmark seam_warnings)

seam_builtin_plugin(memcpy memcpy_plugin.c)
seam_builtin_plugin(memcpy-threads memcpy_plugin.c)
target_link_libraries(impl-memcpy-threads PRIVATE OpenMP::OpenMP_C)
add_dependencies(seam_perf impl-memcpy impl-memcpy-threads)

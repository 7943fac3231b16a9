find_package(benchmark REQUIRED)

# What is timed, which the supervisor and the workers both know.
add_library(seam_workloads STATIC
  case_workload.c copy.c dataset.c lap.c sized_workload.c variation.c workload.c)
target_link_libraries(seam_workloads PUBLIC seam_supervisor PRIVATE seam_warnings)

add_library(seam_perf_worker STATIC
  worker/evict.c worker/memo_trial.c worker/offer.c worker/resident.c worker/serve.c worker/slab.c
  worker/stopwatch.c worker/timed_call.c worker/timed_judge.c worker/wait_meter.c)
target_link_libraries(seam_perf_worker PUBLIC seam_workloads PRIVATE seam_warnings)

add_library(seam_perf STATIC
  batch.c benchmark.c conclusion.c driver.cpp gate.c plan.c repetitions.c roof.c run.c run_file.c table.c
  timed_impl.c)
target_link_libraries(seam_perf PUBLIC seam_workloads PRIVATE benchmark::benchmark seam_warnings)

seam_builtin_plugin(memcpy memcpy_plugin.c)
seam_builtin_plugin(memcpy-threads memcpy_plugin.c)
target_link_libraries(impl-memcpy-threads PRIVATE OpenMP::OpenMP_C)
add_dependencies(seam_perf impl-memcpy impl-memcpy-threads)

add_library(seam_runner STATIC
  buffer.c checker.c device.c guard.c impl.c launch.c plugin_load.c process.c roster.c verdict.c
  worker.c worker_wait.c)
target_link_libraries(seam_runner PUBLIC seam_core ${CMAKE_DL_LIBS} PRIVATE seam_warnings)

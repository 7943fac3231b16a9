set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS commands.def)
file(STRINGS commands.def commands REGEX "^COMMAND")
list(TRANSFORM commands REPLACE "^COMMAND\\(([a-z]+),.*" "\\1.c")

add_executable(seam main.c command.c first_use.c progress.c selecting.c ${commands}
  check/first_expectations.c check/summary.c check/tap.c nvcc/device_link.c)
target_link_libraries(seam PRIVATE seam_requests seam_perf seam_reports seam_warnings)
set_target_properties(seam PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS seam RUNTIME DESTINATION bin)

add_subdirectory(worker)

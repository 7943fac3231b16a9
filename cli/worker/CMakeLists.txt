add_library(seam_requests STATIC requests.c)
target_link_libraries(seam_requests PUBLIC seam_conformance seam_perf_worker PRIVATE seam_warnings)

add_library(seam_worker_library SHARED loop.c)
target_link_libraries(seam_worker_library PRIVATE seam_requests seam_warnings)
target_link_options(seam_worker_library PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(seam_worker_library PROPERTIES
  OUTPUT_NAME seam-worker LIBRARY_OUTPUT_DIRECTORY ${SEAM_PLUGIN_DIR})
install(TARGETS seam_worker_library LIBRARY DESTINATION ${SEAM_PLUGIN_SUBDIR})

# seam_worker(NAME [link option...])
function(seam_worker name)
  add_executable(${name} main.c)
  target_include_directories(${name} PRIVATE ${GLib_INCLUDE_DIRS} ${Jansson_INCLUDE_DIRS})
  target_link_libraries(${name} PRIVATE seam_worker_library seam_harness_flags seam_warnings)
  target_link_options(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${SEAM_PLUGIN_DIR} INSTALL_RPATH $ORIGIN)
  install(TARGETS ${name} RUNTIME DESTINATION ${SEAM_PLUGIN_SUBDIR})
  add_dependencies(seam ${name})
endfunction()

seam_worker(seam-worker)

# A sanitizer's runtime must be in the program before a plug-in that uses it is loaded.
if(NOT SEAM_SANITIZE)
  seam_worker(seam-worker-asan -Wl,--no-as-needed -fsanitize=address -lstdc++)
  seam_worker(seam-worker-ubsan -Wl,--no-as-needed -fsanitize=undefined -lstdc++)
  seam_worker(seam-worker-tsan -Wl,--no-as-needed -fsanitize=thread -lstdc++)
endif()

# Each parser has a libFuzzer entry point. An ordinary build replays its corpus, which holds the
# seeds and every input that fuzzing has found fault with; scripts/checks/fuzz does the fuzzing.

set(parsers npy case_id expectations)
if(TARGET seam_ptx_interpreter)
  list(APPEND parsers ptx)
endif()

foreach(parser IN LISTS parsers)
  if(SEAM_SANITIZE MATCHES fuzzer)
    add_executable(fuzz-${parser} ${parser}.c)
    target_link_options(fuzz-${parser} PRIVATE -fsanitize=fuzzer)
  else()
    add_executable(fuzz-${parser} ${parser}.c replay.c)
  endif()
  if(parser STREQUAL ptx)
    target_link_libraries(fuzz-${parser} PRIVATE seam_ptx_interpreter)
  else()
    target_link_libraries(fuzz-${parser} PRIVATE seam_conformance)
  endif()
  file(GLOB corpus CONFIGURE_DEPENDS corpus/${parser}/*)
  add_test(NAME corpus-${parser} COMMAND fuzz-${parser} ${corpus})
  set_tests_properties(corpus-${parser} PROPERTIES LABELS unit)
endforeach()

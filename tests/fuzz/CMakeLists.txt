# Each parser has a libFuzzer entry point. An ordinary build replays its corpus, which holds the
# seeds and every input that fuzzing has found fault with; scripts/checks/fuzz does the fuzzing.

foreach(parser npy case_id expectations)
  if(SEAM_SANITIZE MATCHES fuzzer)
    add_executable(fuzz-${parser} ${parser}.c)
    target_link_options(fuzz-${parser} PRIVATE -fsanitize=fuzzer)
  else()
    add_executable(fuzz-${parser} ${parser}.c replay.c)
  endif()
  target_link_libraries(fuzz-${parser} PRIVATE seam_conformance)
  file(GLOB corpus CONFIGURE_DEPENDS corpus/${parser}/*)
  add_test(NAME corpus-${parser} COMMAND fuzz-${parser} ${corpus})
  set_tests_properties(corpus-${parser} PROPERTIES LABELS unit)
endforeach()

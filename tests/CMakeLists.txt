# Each folder here tests one part of the tree and registers its own tests.

pkg_check_modules(CMocka REQUIRED IMPORTED_TARGET cmocka)

set(SEAM_COMMAND ${PROJECT_BINARY_DIR}/bin/seam)
set(SEAM_PYTHON ${PROJECT_BINARY_DIR}/venv/bin/python3 CACHE FILEPATH "A Python that has pytest")

# seam_unit_test(NAME SOURCES source... [LIBRARIES library...]) builds and runs a cmocka program.
function(seam_unit_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test-${name} ${TEST_SOURCES})
  target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(test-${name} PRIVATE PkgConfig::CMocka ${TEST_LIBRARIES})
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES LABELS unit ENVIRONMENT G_DEBUG=fatal-criticals)
endfunction()

# seam_pytest(NAME FILE) runs one file of tests that use seam as a user would.
function(seam_pytest name file)
  add_test(NAME ${name}
           COMMAND ${SEAM_PYTHON} -m pytest -q -rs ${CMAKE_CURRENT_SOURCE_DIR}/${file}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "SEAM_BUILD=${PROJECT_BINARY_DIR};G_DEBUG=fatal-criticals"
    SKIP_RETURN_CODE 77 TIMEOUT 1200)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# Enough for the tests of the harness itself, with no back end.
add_custom_target(harness-tests)
add_dependencies(harness-tests seam impl-reference faults test-subject test-generator test-judge
  test-plan test-reference-structure test-frozen-abi test-frozen-op-abi test-frozen-inputs fuzz-npy fuzz-case_id
  fuzz-expectations)
if(TARGET fuzz-ptx)
  add_dependencies(harness-tests fuzz-ptx)
endif()

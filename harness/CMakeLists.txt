# How the harness is compiled. Elements are read through many types, and must round as written.
add_library(seam_harness_flags INTERFACE)
target_include_directories(seam_harness_flags INTERFACE ${PROJECT_SOURCE_DIR} ${FP16_INCLUDE_DIR})
target_compile_definitions(seam_harness_flags INTERFACE _GNU_SOURCE)
target_compile_options(seam_harness_flags INTERFACE -fno-strict-aliasing -ffp-contract=off)
target_link_libraries(seam_harness_flags INTERFACE seam::headers m)

add_custom_target(seam_version_stamp
  BYPRODUCTS version.c
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.c
          -P ${PROJECT_SOURCE_DIR}/cmake/StampVersion.cmake
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_library(seam_core STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/version.c)
add_dependencies(seam_core seam_version_stamp)
target_link_libraries(seam_core
  PUBLIC seam_harness_flags PkgConfig::GLib PkgConfig::Jansson
  PRIVATE seam_warnings)

# An operation's hooks make and judge cases, and judging a case launches it: one library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ops/*.c cases/*.c worker/*.c)
add_library(seam_cases STATIC ${sources})
target_link_libraries(seam_cases
  PUBLIC seam_core seam_reference ${CMAKE_DL_LIBS}
  PRIVATE seam_warnings)

file(GLOB sources CONFIGURE_DEPENDS supervisor/*.c)
add_library(seam_supervisor STATIC ${sources})
target_link_libraries(seam_supervisor PUBLIC seam_cases PRIVATE seam_warnings)

# Language levels, warnings, and an output tree shaped like the installed one.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# The command finds these two relative to itself, in the build tree and wherever it is installed.
set(SEAM_PLUGIN_SUBDIR lib/seam)
set(SEAM_DATA_SUBDIR share/seam)
set(SEAM_PLUGIN_DIR ${PROJECT_BINARY_DIR}/${SEAM_PLUGIN_SUBDIR})
set(SEAM_DATA_DIR ${PROJECT_BINARY_DIR}/${SEAM_DATA_SUBDIR})

# Link this privately into every target that is built from the project's source.
add_library(seam_warnings INTERFACE)
target_compile_options(seam_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;$<$<BOOL:${SEAM_WERROR}>:-Werror>>"
  # Tables leave trailing fields zero. clang lets -Wextra undo a target's own -Wno-, which comes
  # first, and SHELL: keeps CMake from dropping this one as a repeat.
  "$<$<COMPILE_LANG_AND_ID:C,Clang>:SHELL:-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${SEAM_WERROR}>>:--Werror=all-warnings>")

if(SEAM_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-g;-fsanitize=${SEAM_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${SEAM_SANITIZE})
endif()

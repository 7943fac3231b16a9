# Building CUDA sources for the emulator.

# The options that make a cast from a float to an integer saturate, as on a GPU. Other processors
# than x86 do so by themselves.
function(_seam_saturating_cast_options result)
  set(${result} "" PARENT_SCOPE)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    set(${result} -fno-strict-float-cast-overflow -fno-sanitize=float-cast-overflow PARENT_SCOPE)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # emulator/casts.h explains these.
    set(${result} -DEMULATOR_REPLACES_CASTS -ffixed-xmm14 -ffixed-xmm15 -fno-tree-vectorize -fno-lto
        -fsanitize=float-cast-overflow -fsanitize-recover=float-cast-overflow PARENT_SCOPE)
  endif()
endfunction()

# seam_emulate_sources(TARGET file.cu...) adds the files to TARGET as C++, and links the emulator.
# Each is compiled through a one-line wrapper, so another target can give the same file to nvcc.
function(seam_emulate_sources target)
  _seam_saturating_cast_options(cast_options)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    string(MD5 digest "${source}")
    string(SUBSTRING ${digest} 0 6 digest)
    set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/emulated/${digest}/${name}.cpp")
    file(CONFIGURE OUTPUT "${wrapper}" @ONLY CONTENT
         "#include <cuda_runtime.h>\n#include \"@source@\" // NOLINT(bugprone-suspicious-include)\n")
    target_sources(${target} PRIVATE "${wrapper}")
    set_property(SOURCE "${wrapper}" TARGET_DIRECTORY ${target}
                 PROPERTY COMPILE_OPTIONS ${cast_options})
    get_source_file_property(generated "${source}" GENERATED)
    if(generated)
      set_property(SOURCE "${wrapper}" APPEND PROPERTY OBJECT_DEPENDS "${source}")
    endif()
  endforeach()
  target_link_libraries(${target} PRIVATE seam::emulator)
  # Kernels pun types freely, and their __fmul_rn must stay unfused. An atomic that CUDA lacks
  # is marked deprecated, and only warns.
  target_compile_options(${target} PRIVATE
    -fno-strict-aliasing -ffp-contract=off -Wno-unknown-pragmas -Wno-error=deprecated-declarations)
endfunction()

# seam_sanitized_twins(TARGET) adds TARGET-asan, TARGET-ubsan and TARGET-tsan, which build
# NAME.asan.so and so on beside the plug-in NAME.so. They are outside `all` and inside `checkers`.
# Call it once TARGET has all its sources. Object libraries that TARGET links are not instrumented.
function(seam_sanitized_twins target)
  set(asan -fsanitize=address)
  set(ubsan -fsanitize=undefined -fno-sanitize-recover=all)
  set(tsan -fsanitize=thread)
  set(tsan_compile "$<$<CXX_COMPILER_ID:GNU>:--param=tsan-distinguish-volatile=1;-Wno-tsan>"
                   "$<$<CXX_COMPILER_ID:Clang>:SHELL:-mllvm -tsan-distinguish-volatile>")
  get_target_property(sources ${target} SOURCES)
  if(NOT TARGET checkers)
    add_custom_target(checkers)
  endif()
  foreach(checker asan ubsan tsan)
    set(twin ${target}-${checker})
    add_library(${twin} MODULE EXCLUDE_FROM_ALL ${sources})
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES
                     LINK_OPTIONS LIBRARY_OUTPUT_DIRECTORY C_VISIBILITY_PRESET CXX_VISIBILITY_PRESET)
      get_property(value TARGET ${target} PROPERTY ${property})
      if(value)
        set_property(TARGET ${twin} PROPERTY ${property} "${value}")
      endif()
    endforeach()
    set_target_properties(${twin} PROPERTIES PREFIX "" SUFFIX .${checker}.so
      OUTPUT_NAME $<TARGET_FILE_BASE_NAME:${target}> EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(${twin} PRIVATE -O1 -g1 -fno-omit-frame-pointer -fno-sanitize=all
                           ${${checker}} ${${checker}_compile})
    target_link_options(${twin} PRIVATE -fno-sanitize=all ${${checker}})
    add_dependencies(checkers ${twin})
  endforeach()
endfunction()

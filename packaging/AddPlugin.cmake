# seam_add_plugin(NAME SOURCES file... [EMULATE] [LIBRARIES library...] [CHECK argument...])
#
# Builds NAME.so (target NAME-plugin), and adds the test NAME, which runs `seam check` on it with the
# CHECK arguments: by default, --suite quick.
#
# A .cl source is embedded: `static const char text[] = {` #include "FILE.cl.inc" `};`.
# With .cu sources, NAME.so is built only if the CUDA language is enabled, and its test is skipped
# where there is no GPU. EMULATE adds NAME-emu.so (target NAME-emu-plugin), its test, and its
# sanitized twins (target `checkers`).
function(seam_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 PLUGIN EMULATE "" "SOURCES;LIBRARIES;CHECK")
  if(PLUGIN_UNPARSED_ARGUMENTS OR NOT PLUGIN_SOURCES)
    message(FATAL_ERROR "Usage: seam_add_plugin(NAME SOURCES file... [EMULATE] "
                        "[LIBRARIES library...] [CHECK argument...])")
  endif()
  if(NOT PLUGIN_CHECK)
    set(PLUGIN_CHECK --suite quick)
  endif()
  set(kernels ${PLUGIN_SOURCES})
  list(FILTER kernels INCLUDE REGEX "\\.cu$")
  list(FILTER PLUGIN_SOURCES EXCLUDE REGEX "\\.cu$")

  if(NOT kernels)
    _seam_plugin_and_test(${name})
  elseif(CMAKE_CUDA_COMPILER_LOADED)
    _seam_plugin_and_test(${name})
    target_sources(${name}-plugin PRIVATE ${kernels})
    # Source lines for compute-sanitizer's reports. The machine code stays the same.
    target_compile_options(${name}-plugin PRIVATE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-lineinfo>)
    target_include_directories(${name}-plugin SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    set_tests_properties(${name} PROPERTIES
      SKIP_REGULAR_EXPRESSION "no NVIDIA driver;the NVIDIA driver finds no GPU;the NVIDIA driver does not start;cannot load these kernels")
  elseif(PLUGIN_EMULATE)
    message(STATUS "The CUDA language is not enabled: building ${name}-emu.so, and not ${name}.so")
  else()
    message(FATAL_ERROR "${name} has .cu sources: enable the CUDA language, or add EMULATE")
  endif()

  if(PLUGIN_EMULATE)
    _seam_plugin_and_test(${name}-emu)
    seam_emulate_sources(${name}-emu-plugin ${kernels})
    # At the end of the folder, so that the twins get whatever the caller goes on to add.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL seam_sanitized_twins ${name}-emu-plugin)")
  endif()
endfunction()

function(_seam_plugin_and_test name)
  set(target ${name}-plugin)
  add_library(${target} MODULE ${PLUGIN_SOURCES})
  target_link_libraries(${target} PRIVATE seam::headers ${PLUGIN_LIBRARIES})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  foreach(source IN LISTS PLUGIN_SOURCES)
    if(source MATCHES "\\.cl$")
      _seam_embed(${target} "${source}")
    endif()
  endforeach()
  add_test(NAME ${name} COMMAND seam::seam check --impl $<TARGET_FILE:${target}> ${PLUGIN_CHECK})
endfunction()

# Writes the file's bytes and a final zero as a C initializer, after a #line that gives the
# driver's messages the file's own name. Editing the file reruns CMake.
function(_seam_embed target source)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET source FILENAME name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(READ "${source}" bytes HEX)
  string(REGEX REPLACE "^efbbbf" "" bytes "${bytes}")
  string(REGEX REPLACE "[\"\\]" "\\\\\\0" quoted "${source}")
  string(HEX "\n#line 1 \"${quoted}\"\n" heading)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${heading}${bytes}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}")
  file(CONFIGURE OUTPUT "${folder}/${name}.inc" CONTENT "@bytes@0\n" @ONLY)
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

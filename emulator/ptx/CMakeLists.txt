# The PTX emulator: libseam-ptx.so. docs/ptx.md is its manual. The interpreter needs nothing from
# NVIDIA; the CUDA runtime around it needs the toolkit's headers.

if(NOT SEAM_WITH_PTX)
  return()
endif()

function(seam_ptx_settings target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR} ${FP16_INCLUDE_DIR})
  target_compile_definitions(${target} PUBLIC _GNU_SOURCE)
  target_link_libraries(${target} PUBLIC seam::headers PkgConfig::GLib m stdc++ ${CMAKE_DL_LIBS}
                        PRIVATE seam_warnings)
  # Rows of the tables leave out what they do not need, and PTX says where to round.
  target_compile_options(${target} PRIVATE -Wno-missing-field-initializers -ffp-contract=off
                         -fno-math-errno -fno-trapping-math)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS parse/*.c instructions/*.c machine/*.c checks/*.c api/*.c)
add_library(seam_ptx_interpreter OBJECT ${sources})
seam_ptx_settings(seam_ptx_interpreter)

# With no soname, a program that links it by its path finds it there when it runs.
set(subdir ${SEAM_PLUGIN_SUBDIR}/ptx)
set(folder ${PROJECT_BINARY_DIR}/${subdir})
add_library(seam-ptx SHARED)
target_link_libraries(seam-ptx PRIVATE seam_ptx_interpreter)
target_link_options(seam-ptx PRIVATE LINKER:-z,nodelete)
set_target_properties(seam-ptx PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder} NO_SONAME ON)
install(TARGETS seam-ptx LIBRARY DESTINATION ${subdir})

if(NOT SEAM_HAVE_CUDA)
  return()
endif()

# Which of the runtime's functions are emulated, and which are not.
file(GLOB sources CONFIGURE_DEPENDS cuda/*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(emulated)
foreach(source IN LISTS sources)
  file(READ ${source} text)
  string(REGEX MATCHALL "\nRUNTIME[A-Z_]*\\([A-Za-z0-9_]+" names "${text}")
  list(APPEND emulated ${names})
endforeach()
list(TRANSFORM emulated REPLACE "^.*\\(" "")
list(JOIN emulated ", " RUNTIME_NAMES)
configure_file(cuda/seam_runtime_names.h.in ${folder}/include/seam_runtime_names.h @ONLY)
configure_file(cuda/include/crt/host_runtime.h ${folder}/include/crt/host_runtime.h COPYONLY)

find_file(CUDA_RUNTIME_HEADER cuda_runtime_api.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
file(READ ${CUDA_RUNTIME_HEADER} text)
string(REGEX MATCHALL "CUDARTAPI cuda[A-Za-z0-9]+\\(" absent "${text}")
list(TRANSFORM absent REPLACE "^CUDARTAPI (.*)\\($" "\\1")
list(REMOVE_DUPLICATES absent)
list(REMOVE_ITEM absent ${emulated})
list(TRANSFORM absent REPLACE "(.+)" "NOT_EMULATED(\\1)\n")
list(JOIN absent "" absent)
file(CONFIGURE OUTPUT seam_runtime_absent.h CONTENT "${absent}")

add_library(seam_ptx_runtime OBJECT ${sources})
seam_ptx_settings(seam_ptx_runtime)
target_include_directories(seam_ptx_runtime SYSTEM PRIVATE
  ${CUDAToolkit_INCLUDE_DIRS} ${folder}/include ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(seam-ptx PRIVATE seam_ptx_runtime)

# Linker scripts that stand in for NVIDIA's libraries, so that -lcudart finds the emulator.
foreach(name libcudart.a libcudart_static.a libcudadevrt.a libseam-cudart.a)
  file(CONFIGURE OUTPUT ${folder}/${name} CONTENT "INPUT(libseam-ptx.so)\n")
  install(FILES ${folder}/${name} DESTINATION ${subdir})
endforeach()
install(DIRECTORY ${folder}/include DESTINATION ${subdir})

configure_file(seam-nvcc ${PROJECT_BINARY_DIR}/bin/seam-nvcc COPYONLY)
install(PROGRAMS seam-nvcc DESTINATION bin)

if(NOT SEAM_CUDA_AT_FIRST_USE)
  include(${CMAKE_CURRENT_SOURCE_DIR}/Plugins.cmake)
endif()

# seam::emulator runs CUDA kernels on the CPU. docs/emulator.md is its manual.

find_library(BOOST_CONTEXT_ARCHIVE libboost_context.a REQUIRED)
find_path(FP16_INCLUDE_DIR fp16.h REQUIRED)

add_library(seam_emulator STATIC
  src/casts.cpp src/device.cpp src/errors.cpp src/grid.cpp src/races.cpp src/shared_memory.cpp
  src/stacks.cpp src/threads.cpp src/warps.cpp)
add_library(seam::emulator ALIAS seam_emulator)
set_target_properties(seam_emulator PROPERTIES OUTPUT_NAME seam-emulator CXX_EXTENSIONS OFF)
target_include_directories(seam_emulator PUBLIC include ${FP16_INCLUDE_DIR})
target_compile_definitions(seam_emulator INTERFACE SEAM_EMULATOR)
target_compile_features(seam_emulator PUBLIC cxx_std_17)
# The scheduler describes itself to the sanitizers, and must not be watched by them.
target_compile_options(seam_emulator PRIVATE -O2 -fno-sanitize=all -fno-lto)
target_link_libraries(seam_emulator PRIVATE ${BOOST_CONTEXT_ARCHIVE} $<BUILD_INTERFACE:seam_warnings>)

include(${CMAKE_CURRENT_SOURCE_DIR}/Emulate.cmake)

cmake_minimum_required(VERSION 3.22)
project(@NAME@ LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "GPU architectures")
  set(CMAKE_CUDA_STANDARD 17)
  enable_language(CUDA)
endif()

# The hint is the seam that wrote this file. Elsewhere, put seam on PATH or set CMAKE_PREFIX_PATH.
find_package(seam REQUIRED HINTS "@PREFIX@")

enable_testing()
seam_add_plugin(@NAME@ SOURCES plugin.cu EMULATE)

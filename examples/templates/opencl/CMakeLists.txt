cmake_minimum_required(VERSION 3.22)
project(@NAME@ LANGUAGES C)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

find_package(OpenCL REQUIRED)

# The hint is the seam that wrote this file. Elsewhere, put seam on PATH or set CMAKE_PREFIX_PATH.
find_package(seam REQUIRED HINTS "@PREFIX@")

enable_testing()
seam_add_plugin(@NAME@ SOURCES plugin.c kernel.cl LIBRARIES OpenCL::OpenCL)

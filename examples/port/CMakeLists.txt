# Apply port.patch first; docs/emulator.md walks through it. Add CUDA to the languages for a GPU.
cmake_minimum_required(VERSION 3.22)
project(port LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

find_package(seam REQUIRED)

enable_testing()
seam_add_plugin(port SOURCES plugin.cpp scan.cu EMULATE CHECK --op scan --suite quick)

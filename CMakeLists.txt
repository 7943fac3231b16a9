cmake_minimum_required(VERSION 3.22)
project(seam VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Conformance and benchmark harness for data-parallel primitives")

option(SEAM_WITH_CUDA "Build the CUDA plug-ins if nvcc is found" ON)
option(SEAM_WITH_OPENCL "Build the OpenCL plug-ins if OpenCL is found" ON)
option(SEAM_WITH_VENDORS "Build the adapters for other libraries" ON)
option(SEAM_WITH_TESTS "Build the tests" ON)
option(SEAM_WERROR "Treat compiler warnings in the source as errors" OFF)
set(SEAM_SANITIZE "" CACHE STRING "Sanitizers for the whole build, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Settings)
include(Dependencies)
include(BuiltinPlugin)

foreach(part include kit core reference runner conformance perf reports cli
             impl_openmp impl_opencl impl_cuda impl_vendor conformance/faults packaging)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

if(SEAM_WITH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

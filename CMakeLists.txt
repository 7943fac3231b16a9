cmake_minimum_required(VERSION 3.22)
project(seam VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Conformance and benchmark harness for data-parallel primitives")

# Another project's flags, such as -ffast-math, would change what the references compute.
if(NOT PROJECT_IS_TOP_LEVEL)
  message(FATAL_ERROR "seam cannot be a subproject. Build it by itself, then use find_package(seam): "
                      "see ${PROJECT_SOURCE_DIR}/docs/install.md")
endif()

option(SEAM_WITH_CUDA "Build the CUDA plug-ins if nvcc is found" ON)
option(SEAM_WITH_OPENCL "Build the OpenCL plug-ins if OpenCL is found" ON)
option(SEAM_WITH_VENDORS "Build the adapters for other libraries" ON)
option(SEAM_WITH_THRUST_CUDA "Build the adapter for Thrust's CUDA back end, which is slow" OFF)
option(SEAM_WITH_PTX "Build the PTX emulator" ON)
option(SEAM_WITH_TESTS "Build the tests and the planted faults" ON)
option(SEAM_WERROR "Treat compiler warnings in the source as errors" OFF)
set(SEAM_SANITIZE "" CACHE STRING "Sanitizers for the whole build, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Settings)
include(Dependencies)
include(BuiltinPlugin)

add_subdirectory(include)
add_subdirectory(harness)
add_subdirectory(reference)
add_subdirectory(conformance)
add_subdirectory(perf)
add_subdirectory(reports)
add_subdirectory(cli)
add_subdirectory(emulator)
add_subdirectory(python)
add_subdirectory(impl_openmp)
add_subdirectory(impl_opencl)
add_subdirectory(impl_cuda)
add_subdirectory(impl_vendor)
add_subdirectory(packaging)

# What scripts/run needs: the command and seam's own back ends.
add_custom_target(back-ends)
add_dependencies(back-ends seam)
foreach(name reference openmp opencl cuda cuda-emu)
  if(TARGET impl-${name})
    add_dependencies(back-ends impl-${name})
  endif()
endforeach()

if(SEAM_WITH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

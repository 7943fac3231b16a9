# What the whole project uses. A library that one folder needs is found in that folder.

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLib REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET jansson)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)
find_path(FP16_INCLUDE_DIR fp16.h REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)

set(SEAM_HAVE_OPENCL OFF)
if(SEAM_WITH_OPENCL)
  find_package(OpenCL)
  set(SEAM_HAVE_OPENCL ${OpenCL_FOUND})
endif()
if(NOT SEAM_HAVE_OPENCL)
  message(STATUS "OpenCL is absent or turned off: leaving out opencl, boost-compute and clblast")
endif()

include(Cuda)

# A project that knows nothing of seam, with the things that real ones do.
cmake_minimum_required(VERSION 3.22)
project(ordinary LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)

add_library(kernels STATIC kernel.cu scale.cu)
set_target_properties(kernels PROPERTIES CUDA_ARCHITECTURES "75;90-real" CUDA_RESOLVE_DEVICE_SYMBOLS ON)

enable_testing()
foreach(runtime cudart cudart_static)
  add_executable(with-${runtime} main.cpp)
  target_link_libraries(with-${runtime} PRIVATE kernels CUDA::${runtime})
  add_test(NAME ${runtime} COMMAND with-${runtime})
endforeach()

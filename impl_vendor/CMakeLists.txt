# Adapters for other people's libraries. docs/adapters.md describes them.

add_subdirectory(python)

if(NOT SEAM_WITH_VENDORS)
  add_subdirectory(findings) # those of drivers need no adapter
  return()
endif()

# seam_adapter(NAME SOURCE library...)
function(seam_adapter name source)
  seam_builtin_plugin(${name} ${source})
  target_include_directories(impl-${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(impl-${name} PRIVATE ${ARGN})
endfunction()

# The host libraries are timed, so they are optimised and vectorised; -O3 only compiles for longer.
add_library(seam_host_adapter INTERFACE)
target_compile_options(seam_host_adapter INTERFACE
  $<$<NOT:$<CONFIG:Debug>>:-O2 -ftree-vectorize> -fopenmp-simd)

find_package(TBB 2021 QUIET CONFIG)
if(TBB_FOUND)
  seam_adapter(pstl pstl/plugin.cpp seam_host_adapter TBB::tbb)
  # clang warns of each loop in libstdc++'s own headers that it cannot vectorise.
  target_compile_options(impl-pstl PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
else()
  message(STATUS "No oneTBB: leaving out pstl, onedpl and thrust-tbb")
endif()

# Its own CMake package would switch to SYCL wherever the compiler has it.
find_path(ONEDPL_INCLUDE_DIR oneapi/dpl/algorithm HINTS ${PROJECT_BINARY_DIR}/venv/include)
if(TBB_FOUND AND ONEDPL_INCLUDE_DIR)
  add_library(seam_onedpl INTERFACE)
  target_include_directories(seam_onedpl SYSTEM INTERFACE ${ONEDPL_INCLUDE_DIR})
  target_compile_definitions(seam_onedpl INTERFACE ONEDPL_USE_TBB_BACKEND=1 ONEDPL_USE_DPCPP_BACKEND=0)
  target_link_libraries(seam_onedpl INTERFACE TBB::tbb)
  seam_adapter(onedpl onedpl/plugin.cpp seam_host_adapter seam_onedpl)
  target_compile_options(impl-onedpl PRIVATE -fno-sized-deallocation $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
  target_link_options(impl-onedpl PRIVATE LINKER:--wrap=_Znwm)
elseif(TBB_FOUND)
  message(STATUS "No oneDPL: leaving out onedpl")
endif()

pkg_check_modules(HIGHWAY QUIET IMPORTED_TARGET libhwy-contrib>=1.0.3 libhwy)
if(HIGHWAY_FOUND)
  seam_adapter(vqsort vqsort/plugin.cpp PkgConfig::HIGHWAY)
else()
  message(STATUS "No Highway: leaving out vqsort")
endif()

function(seam_thrust_adapter name system)
  seam_adapter(${name} thrust/plugin.cpp seam_host_adapter ${ARGN})
  target_include_directories(impl-${name} SYSTEM PRIVATE ${THRUST_INCLUDE_DIR})
  target_compile_definitions(impl-${name} PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_${system})
endfunction()

if(SEAM_HAVE_CUDA)
  # CUDA 13 keeps Thrust and CUB under cccl/.
  find_path(THRUST_INCLUDE_DIR thrust/version.h
            PATHS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl NO_DEFAULT_PATH)
  if(NOT THRUST_INCLUDE_DIR)
    message(STATUS "This CUDA toolkit lacks Thrust: leaving out cub, thrust-omp and thrust-tbb")
  else()
    seam_adapter(cub cub/plugin.cu CUDA::cudart_static)
    set_target_properties(impl-cub PROPERTIES CUDA_ARCHITECTURES "${SEAM_CUB_ARCHITECTURES}")
    if(SEAM_WITH_THRUST_CUDA)
      seam_adapter(thrust-cuda thrust/plugin.cu CUDA::cudart_static)
      set_target_properties(impl-thrust-cuda PROPERTIES CUDA_ARCHITECTURES "${SEAM_CUB_ARCHITECTURES}")
    endif()
    seam_thrust_adapter(thrust-omp OMP OpenMP::OpenMP_CXX)
    if(TBB_FOUND)
      seam_thrust_adapter(thrust-tbb TBB TBB::tbb)
    endif()
  endif()
endif()

if(SEAM_HAVE_OPENCL)
  find_path(BOOST_COMPUTE_INCLUDE_DIR boost/compute.hpp)
  if(BOOST_COMPUTE_INCLUDE_DIR)
    seam_adapter(boost-compute boost_compute/plugin.cpp OpenCL::OpenCL)
    target_include_directories(impl-boost-compute SYSTEM PRIVATE ${BOOST_COMPUTE_INCLUDE_DIR})
    target_compile_definitions(impl-boost-compute PRIVATE CL_TARGET_OPENCL_VERSION=120)
    # Its host code only assembles the kernels' source, so compile time matters more than speed.
    target_compile_options(impl-boost-compute PRIVATE -Og)
    target_link_options(impl-boost-compute PRIVATE LINKER:--wrap=clGetDeviceInfo)
  else()
    message(STATUS "No Boost.Compute: leaving out boost-compute")
  endif()

  pkg_check_modules(CLBLAST QUIET IMPORTED_TARGET clblast>=1.5.3)
  if(CLBLAST_FOUND)
    seam_adapter(clblast clblast/plugin.c PkgConfig::CLBLAST OpenCL::OpenCL)
    target_sources(impl-clblast PRIVATE clblast/matrices.c clblast/vectors.c)
  else()
    message(STATUS "No CLBlast: leaving out clblast")
  endif()
endif()

add_subdirectory(findings)

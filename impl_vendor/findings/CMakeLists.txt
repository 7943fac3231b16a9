# scripts/checks/findings builds and runs these. They use nothing of the harness.
add_custom_target(findings)

function(seam_finding name)
  add_executable(finding-${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_compile_options(finding-${name} PRIVATE -O0)
  target_link_libraries(finding-${name} PRIVATE seam_warnings ${ARGN})
  add_dependencies(findings finding-${name})
endfunction()

if(TARGET impl-pstl)
  seam_finding(pstl TBB::tbb)
endif()

if(TARGET impl-onedpl)
  seam_finding(onedpl seam_onedpl)
endif()

if(TARGET impl-vqsort)
  seam_finding(vqsort PkgConfig::HIGHWAY)
endif()

if(TARGET impl-clblast)
  seam_finding(clblast PkgConfig::CLBLAST OpenCL::OpenCL)
  target_compile_definitions(finding-clblast PRIVATE CL_TARGET_OPENCL_VERSION=120)
endif()

if(TARGET impl-thrust-tbb)
  seam_finding(thrust TBB::tbb)
  target_include_directories(finding-thrust SYSTEM PRIVATE ${THRUST_INCLUDE_DIR})
  target_compile_definitions(finding-thrust PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
endif()

if(TARGET impl-boost-compute)
  seam_finding(boost_compute OpenCL::OpenCL)
  target_include_directories(finding-boost_compute SYSTEM PRIVATE ${BOOST_COMPUTE_INCLUDE_DIR})
  target_compile_definitions(finding-boost_compute PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_options(finding-boost_compute PRIVATE LINKER:--wrap=clGetDeviceInfo)
endif()

if(SEAM_HAVE_OPENCL)
  seam_finding(rusticl OpenCL::OpenCL)
  target_compile_definitions(finding-rusticl PRIVATE CL_TARGET_OPENCL_VERSION=120)
endif()

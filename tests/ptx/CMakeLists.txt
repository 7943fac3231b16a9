# For the GPU tarball, which compares the emulator with the hardware.
if(SEAM_HAVE_CUDA)
  add_executable(instruction-probe EXCLUDE_FROM_ALL instruction_probe.cu)
  set_target_properties(instruction-probe PROPERTIES CUDA_ARCHITECTURES 80 EXPORT_COMPILE_COMMANDS OFF)
endif()

if(TARGET seam-ptx)
  foreach(subject builds instructions ordinary parser plugins programs rounding triton)
    seam_pytest(ptx-${subject} test_${subject}.py)
  endforeach()
endif()

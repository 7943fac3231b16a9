# The same sources are built twice: by the host's compiler for the emulator, and by nvcc.

file(GLOB operations CONFIGURE_DEPENDS ops/*.cu)
set(definitions SEAM_VERSION="${PROJECT_VERSION}")

seam_builtin_plugin(cuda-emu)
seam_emulate_sources(impl-cuda-emu plugin.cu ${operations})
target_compile_definitions(impl-cuda-emu PRIVATE ${definitions})
target_compile_options(impl-cuda-emu PRIVATE $<$<CONFIG:Release>:-O2>) # -O3 only compiles slower
seam_sanitized_twins(impl-cuda-emu)

if(SEAM_HAVE_CUDA AND NOT SEAM_CUDA_AT_FIRST_USE)
  # nvcc spends longer on a file's headers than on most kernels, so it gets the files in batches.
  file(GLOB batches CONFIGURE_DEPENDS batches/*.cu)
  seam_builtin_plugin(cuda plugin.cu ${batches})
  target_compile_definitions(impl-cuda PRIVATE ${definitions})
  set_target_properties(impl-cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static)
endif()

seam_unit_test(cuda-look-back LIBRARIES seam::headers seam_warnings)
seam_emulate_sources(test-cuda-look-back test_look_back.cu)

seam_unit_test(cuda-planning LIBRARIES seam::headers seam_warnings)
seam_emulate_sources(test-cuda-planning test_planning.cu)

seam_unit_test(cuda-scratch SOURCES test_scratch.c
               LIBRARIES seam::headers seam_warnings ${CMAKE_DL_LIBS})
target_compile_definitions(test-cuda-scratch PRIVATE PLUGIN="$<TARGET_FILE:impl-cuda-emu>")
add_dependencies(test-cuda-scratch impl-cuda-emu)

seam_pytest(cuda-plugin test_cuda_plugin.py)
seam_pytest(cuda-ptx-loops test_ptx_loops.py)
seam_pytest(cuda-founding test_cuda_founding.py)

if(SEAM_HAVE_CUDA)
  seam_unit_test(cuda-loading SOURCES test_loading.c includes_the_kit.cu
                 LIBRARIES seam::headers seam_warnings CUDA::cudart_static)
endif()

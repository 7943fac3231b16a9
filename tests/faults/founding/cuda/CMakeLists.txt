# Bugs in the CUDA kernels, built for the emulator. Each plug-in compiles only its patched
# operation, and borrows the others from cuda-emu.

add_library(founding-cuda-table OBJECT)
seam_emulate_sources(founding-cuda-table ${PROJECT_SOURCE_DIR}/impl_cuda/plugin.cu)
target_link_libraries(founding-cuda-table PRIVATE seam::headers)
target_compile_definitions(founding-cuda-table PRIVATE
  SEAM_NO_TILE_HINTS SEAM_VERSION="${PROJECT_VERSION}")
set_target_properties(founding-cuda-table PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(plant_in_cuda bug operation)
  set(name ${bug}-cuda-emu)
  seam_patched_tree(tree ${name} impl_cuda ${bug}.patch)
  seam_founding_plugin(${name} $<TARGET_OBJECTS:founding-cuda-table>
    "$<FILTER:$<TARGET_OBJECTS:impl-cuda-emu>,EXCLUDE,/(plugin|${operation})[.]cu[.]>")
  seam_emulate_sources(founding-${name} ${tree}/ops/${operation}.cu)
  target_compile_options(founding-${name} PRIVATE -O1)
  add_dependencies(founding-${name} impl-cuda-emu)
endfunction()

plant_in_cuda(count reduce_by_key)
plant_in_cuda(gradient gradient)
plant_in_cuda(barrier scan)

seam_sanitized_twins(founding-barrier-cuda-emu)

if(NOT SEAM_HAVE_OPENCL)
  return()
endif()

# Builds faults/BUG-opencl.so: OP from a tree with BUG.patch applied, and the rest as shipped.
function(plant bug op)
  seam_patched_tree(tree ${bug} impl_opencl ${bug}.patch)
  seam_opencl_embed(source ${tree} ${op} ${CMAKE_CURRENT_BINARY_DIR}/${bug})
  seam_founding_plugin(${bug}-opencl ${tree}/plugin.c ${tree}/${op}.c ${source})
  target_link_libraries(founding-${bug}-opencl PRIVATE opencl_parts)
endfunction()

plant(count reduce_by_key)
plant(gradient gradient)
plant(barrier scan)

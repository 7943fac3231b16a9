# plant(BUG source...) builds faults/BUG-openmp.so from BUG.patch. Only the listed sources are
# compiled again: the linker takes the rest from the real back end's archive.
function(plant bug)
  seam_patched_tree(tree ${bug}-openmp impl_openmp ${bug}.patch)
  list(TRANSFORM ARGN PREPEND ${tree}/ OUTPUT_VARIABLE patched)
  seam_founding_plugin(${bug}-openmp ${tree}/plugin.c)
  target_link_libraries(founding-${bug}-openmp PRIVATE openmp-operations)
  seam_openmp_per_level(founding-${bug}-openmp ${patched})
endfunction()

plant(histogram histogram.c)
plant(nan equal.c hash.c)
plant(zero-key reduce_by_key.c)

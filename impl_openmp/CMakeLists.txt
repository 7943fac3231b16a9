# The openmp plug-in. Operations are compiled once per instruction set, and one set is chosen at run
# time. All but the entry point is an archive, so that a planted bug can replace one file of it.

add_library(seam_openmp_settings INTERFACE)
target_include_directories(seam_openmp_settings INTERFACE . ${FP16_INCLUDE_DIR})
target_link_libraries(seam_openmp_settings INTERFACE seam::headers OpenMP::OpenMP_C m)
# -O2 vectorises the loops marked `omp simd` and builds much faster than -O3. Tile buffers hold any
# element type, and nothing reads errno or the floating-point status.
target_compile_options(seam_openmp_settings INTERFACE
  $<$<NOT:$<CONFIG:Debug>>:-O2> -fno-strict-aliasing -fno-trapping-math -fno-math-errno
  -ffp-contract=off)

set(levels portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND levels avx2 avx512)
endif()
set(avx2_options -mavx2 -mbmi -mbmi2 -mf16c -mfma -mpopcnt)
set(avx512_options ${avx2_options} -mavx512f -mavx512bw -mavx512dq -mavx512vl
                   -mprefer-vector-width=512)
foreach(level IN LISTS levels)
  add_library(seam_openmp_${level} INTERFACE)
  target_compile_definitions(seam_openmp_${level} INTERFACE LEVEL_NAME="${level}")
  target_compile_options(seam_openmp_${level} INTERFACE ${${level}_options})
endforeach()
set_property(GLOBAL PROPERTY SEAM_OPENMP_LEVELS ${levels})

# seam_openmp_per_level(TARGET source...) adds the sources to TARGET, once per instruction set.
function(seam_openmp_per_level target)
  get_property(levels GLOBAL PROPERTY SEAM_OPENMP_LEVELS)
  get_target_property(export ${target} EXPORT_COMPILE_COMMANDS)
  foreach(level IN LISTS levels)
    add_library(${target}-${level} OBJECT ${ARGN})
    target_link_libraries(${target}-${level} PRIVATE
      seam_openmp_settings seam_openmp_${level} seam_warnings)
    set_target_properties(${target}-${level} PROPERTIES EXPORT_COMPILE_COMMANDS "${export}")
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}-${level}>)
  endforeach()
endfunction()

add_library(openmp-operations STATIC
  variants.c blocks/binning.c blocks/lines.c blocks/pack_order.c blocks/run_masks.c
  blocks/team.c)
target_link_libraries(openmp-operations PUBLIC seam_openmp_settings PRIVATE seam_warnings)
target_compile_definitions(openmp-operations INTERFACE VERSION="${PROJECT_VERSION}")

set(operations)
foreach(list ${PROJECT_SOURCE_DIR}/include/seam/ops.def more_operations.def)
  file(STRINGS ${list} names REGEX "^SEAM_OP")
  list(APPEND operations ${names})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
endforeach()
list(TRANSFORM operations REPLACE "SEAM_OP\\((.*)\\)" "\\1.c")
seam_openmp_per_level(openmp-operations ${operations} copy.c operations.c
  blocks/bits.c blocks/codec.c blocks/folding.c blocks/hot_cells.c blocks/indexing.c
  blocks/monoid.c blocks/radix.c blocks/rescaling.c blocks/scanning.c blocks/sorter.c
  blocks/stream.c blocks/strided.c blocks/sum_runs.c blocks/sweep.c blocks/team_sort.c
  blocks/updater.c blocks/widen.c)

# No formula fixes their roundings, so these two may fuse a product and a sum.
set_source_files_properties(softmax.c normalize.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
# Their loops are so short that counting would be a third of the work.
set_source_files_properties(blocks/codec.c blocks/widen.c PROPERTIES COMPILE_OPTIONS -funroll-loops)

seam_builtin_plugin(openmp plugin.c)
target_link_libraries(impl-openmp PRIVATE openmp-operations)
# Idle threads wait inside the OpenMP runtime, so it must outlive a dlclose of the plug-in.
target_link_options(openmp-operations INTERFACE LINKER:-z,nodelete)

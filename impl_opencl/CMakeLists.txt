if(NOT SEAM_HAVE_OPENCL)
  return()
endif()

# Each of these is NAME.c and kernels/NAME.cl.
set(programs arg_reduce clear copy equal gather gradient hash histogram normalize reduce
             reduce_by_key runs scan scan_by_key scatter segmented_reduce select softmax sort top_k
             transpose)

# seam_opencl_embed(VARIABLE FOLDER NAME OUTPUT_FOLDER) turns FOLDER/kernels/NAME.cl into a C file,
# whose path VARIABLE receives. FOLDER is this one, or a patched copy.
function(seam_opencl_embed variable folder name output_folder)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(GLOB included CONFIGURE_DEPENDS RELATIVE ${here} ${here}/kernels/*/*)
  list(TRANSFORM included PREPEND ${folder}/)
  set(kernel ${folder}/kernels/${name}.cl)
  set(output ${output_folder}/${name}_source.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DKERNEL=${kernel} -DOUTPUT=${output} -P ${here}/Embed.cmake
    DEPENDS ${kernel} ${included} ${here}/Embed.cmake
    VERBATIM)
  set(${variable} ${output} PARENT_SCOPE)
endfunction()

# An archive, so that a plug-in with a planted bug can replace some members and link the rest.
add_library(opencl_parts STATIC exact_bins.c fold.c grid.c programs.c rows.c strided.c task.c
                                tuning.c vectors.c views.c)
foreach(name IN LISTS programs)
  seam_opencl_embed(source ${CMAKE_CURRENT_SOURCE_DIR} ${name} ${CMAKE_CURRENT_BINARY_DIR})
  target_sources(opencl_parts PRIVATE ${name}.c ${source})
endforeach()
target_link_libraries(opencl_parts PUBLIC seam::headers OpenCL::OpenCL m PRIVATE seam_warnings)
target_compile_definitions(opencl_parts PUBLIC PLUGIN_VERSION="${PROJECT_VERSION}")

seam_builtin_plugin(opencl plugin.c)
target_link_libraries(impl-opencl PRIVATE opencl_parts)

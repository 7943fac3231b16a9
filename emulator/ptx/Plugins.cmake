# seam's own plug-ins for the PTX emulator. `seam nvcc` compiles them, as it would a user's.

# seam_ptx_plugin(NAME source...) makes the target impl-NAME.
function(seam_ptx_plugin name)
  set(objects)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(includes "$<TARGET_PROPERTY:seam::headers,INTERFACE_INCLUDE_DIRECTORIES>")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}/${stem}.o)
    # It is the kernels that take the time, so the host's code is hardly optimised.
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${CMAKE_COMMAND} -E env SEAM_NVCC=${CMAKE_CUDA_COMPILER}
              $<TARGET_FILE:seam> nvcc -c ${source} -o ${object} -MD -MF ${object}.d
              "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
              -std=c++17 -DNDEBUG "-DSEAM_VERSION=\"${PROJECT_VERSION}\""
              -Xcompiler=-Og,-fPIC,-fvisibility=hidden
              "-I$<JOIN:${includes},;-I>" -I${PROJECT_SOURCE_DIR}/impl_vendor
      DEPENDS ${source} ${PROJECT_SOURCE_DIR}/emulator/ptx/cuda/include/crt/host_runtime.h
      DEPFILE ${object}.d
      COMMENT "Compiling ${stem}.cu for ${name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  seam_builtin_plugin(${name} ${objects})
  # By name and not by path, so that an installation can be moved.
  target_link_libraries(impl-${name} PRIVATE -L$<TARGET_FILE_DIR:seam-ptx> -lseam-ptx)
  set_target_properties(impl-${name} PROPERTIES
    LINKER_LANGUAGE CXX INSTALL_RPATH "$ORIGIN/ptx" BUILD_WITH_INSTALL_RPATH ON)
  add_dependencies(impl-${name} seam seam-ptx)
endfunction()

file(GLOB batches CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/impl_cuda/batches/*.cu)
seam_ptx_plugin(cuda-ptx ${PROJECT_SOURCE_DIR}/impl_cuda/plugin.cu ${batches})

find_path(THRUST_INCLUDE_DIR thrust/version.h
          PATHS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl NO_DEFAULT_PATH)
if(SEAM_WITH_VENDORS AND THRUST_INCLUDE_DIR)
  seam_ptx_plugin(cub-ptx ${PROJECT_SOURCE_DIR}/impl_vendor/cub/plugin.cu)
  if(SEAM_WITH_THRUST_CUDA)
    seam_ptx_plugin(thrust-cuda-ptx ${PROJECT_SOURCE_DIR}/impl_vendor/thrust/plugin.cu)
  endif()
endif()

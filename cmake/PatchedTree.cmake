# seam_patched_tree(VARIABLE NAME FOLDER PATCH) copies FOLDER (such as impl_opencl) into the build
# tree and applies PATCH, made by `git diff`, to the copy. VARIABLE receives the copy's path. Any
# source listed from there is made at build time, so the shipped sources stay free of planted bugs.
find_program(PATCH_COMMAND patch REQUIRED)

function(seam_patched_tree variable name folder patch)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/${name})
  cmake_path(ABSOLUTE_PATH patch)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       ${PROJECT_SOURCE_DIR}/${folder}/*)
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE originals)
  list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE copies)
  add_custom_command(
    OUTPUT ${copies}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${root}/${folder}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder}
    COMMAND ${PATCH_COMMAND} --silent --forward --batch -p1 -d ${root} -i ${patch}
    DEPENDS ${originals} ${patch}
    COMMENT "Planting ${name}"
    VERBATIM)
  set(${variable} ${root}/${folder} PARENT_SCOPE)
endfunction()

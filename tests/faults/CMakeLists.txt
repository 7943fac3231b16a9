# Everything that measures the suites. It is built into faults/ and never installed.

add_subdirectory(founding)

# faults_target(NAME FILE) gives a target of this folder its settings, and builds it as faults/FILE.
function(faults_target name file)
  target_link_libraries(${name} PRIVATE seam::headers seam_warnings m)
  target_include_directories(${name} SYSTEM PRIVATE ${FP16_INCLUDE_DIR})
  # The model's roundings are deliberate, and it reads one buffer as several types.
  target_compile_options(${name} PRIVATE -O2 -ffp-contract=off -fno-strict-aliasing)
  set_target_properties(${name} PROPERTIES PREFIX "" OUTPUT_NAME ${file}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faults
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faults)
endfunction()

foreach(folder model planted different)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/plugin.c)
  add_library(faults-${folder}-parts STATIC ${sources})
  faults_target(faults-${folder}-parts ${folder}-parts)
endforeach()

foreach(plugin planted different)
  target_link_libraries(faults-${plugin}-parts PRIVATE faults-model-parts)
  add_library(faults-${plugin} MODULE ${plugin}/plugin.c)
  faults_target(faults-${plugin} ${plugin})
  target_link_libraries(faults-${plugin} PRIVATE faults-${plugin}-parts)
endforeach()

foreach(tool catalogue typical)
  add_executable(faults-${tool} tools/${tool}.c)
  faults_target(faults-${tool} ${tool})
endforeach()
target_sources(faults-typical PRIVATE tools/typical_calls.c)
target_link_libraries(faults-catalogue PRIVATE faults-planted-parts faults-different-parts)
target_link_libraries(faults-typical PRIVATE faults-model-parts ${CMAKE_DL_LIBS})

add_custom_target(faults DEPENDS faults-planted faults-different faults-catalogue faults-typical)

seam_pytest(faults test_faults.py)
seam_pytest(right-implementations test_different.py)
seam_pytest(huge test_huge.py)
seam_pytest(huge-rows test_huge_rows.py)

# What a plug-in's author needs, in the install and in the build tree; and the package. Each folder
# installs its own programs and plug-ins. docs/install.md lists the result.

include(CMakePackageConfigHelpers)

set(config_subdir lib/cmake/seam)
set(emulator_headers_subdir include/seam/emulator)
set(emulator_libraries_subdir ${SEAM_PLUGIN_SUBDIR}/emulator)
set(emulator_source ${PROJECT_SOURCE_DIR}/emulator/source)

# The build tree is a prefix too. Its package file points back at the headers in the source.
set(config ${PROJECT_BINARY_DIR}/${config_subdir})
get_target_property(HEADERS seam_headers INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(EMULATOR_HEADERS seam_emulator INTERFACE_INCLUDE_DIRECTORIES)
set(EMULATOR_LIBRARY ${PROJECT_BINARY_DIR}/emulator/source/libseam-emulator.a)
set(FIBER_LIBRARY ${BOOST_CONTEXT_ARCHIVE})
configure_file(seam-config.cmake.in ${config}/seam-config.cmake @ONLY)
configure_file(AddPlugin.cmake ${config}/AddPlugin.cmake COPYONLY)
configure_file(${emulator_source}/Emulate.cmake ${config}/Emulate.cmake COPYONLY)
write_basic_package_version_file(${config}/seam-config-version.cmake COMPATIBILITY AnyNewerVersion)

set(HEADERS "\${prefix}/include")
set(EMULATOR_HEADERS "\${prefix}/${emulator_headers_subdir}")
set(EMULATOR_LIBRARY "\${prefix}/${emulator_libraries_subdir}/libseam-emulator.a")
set(FIBER_LIBRARY "\${prefix}/${emulator_libraries_subdir}/libboost_context.a")
configure_file(seam-config.cmake.in seam-config.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/seam-config.cmake ${config}/seam-config-version.cmake
              ${config}/AddPlugin.cmake ${config}/Emulate.cmake DESTINATION ${config_subdir})

set(templates ${PROJECT_SOURCE_DIR}/examples/templates)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${templates} ${templates}/*)
list(FILTER files EXCLUDE REGEX "__pycache__")
file(REMOVE_RECURSE ${SEAM_DATA_DIR}/templates)
foreach(file IN LISTS files)
  configure_file(${templates}/${file} ${SEAM_DATA_DIR}/templates/${file} COPYONLY)
endforeach()
install(DIRECTORY ${SEAM_DATA_DIR}/templates DESTINATION ${SEAM_DATA_SUBDIR})

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/seam
        DESTINATION include)
install(FILES ${DLPACK_INCLUDE_DIR}/dlpack/dlpack.h DESTINATION include/dlpack)

# cli/first_use.c compiles these with the user's own CUDA toolkit.
foreach(folder impl_cuda impl_vendor/common impl_vendor/cub impl_vendor/thrust)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/ DESTINATION ${SEAM_DATA_SUBDIR}/sources/${folder}
          PATTERN CMakeLists.txt EXCLUDE)
endforeach()

install(TARGETS seam-reference LIBRARY DESTINATION lib)

# The emulator brings its two dependencies, so that using it takes only a C++ compiler.
install(TARGETS seam_emulator ARCHIVE DESTINATION ${emulator_libraries_subdir})
install(FILES ${BOOST_CONTEXT_ARCHIVE} DESTINATION ${emulator_libraries_subdir})
install(DIRECTORY ${emulator_source}/include/ DESTINATION ${emulator_headers_subdir})
install(FILES ${FP16_INCLUDE_DIR}/fp16.h DESTINATION ${emulator_headers_subdir})
install(FILES ${FP16_INCLUDE_DIR}/fp16/fp16.h ${FP16_INCLUDE_DIR}/fp16/bitcasts.h
        DESTINATION ${emulator_headers_subdir}/fp16)

foreach(file seam.pc seam-reference.pc seam.1)
  configure_file(${file}.in ${file} @ONLY)
endforeach()
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/seam.pc ${CMAKE_CURRENT_BINARY_DIR}/seam-reference.pc
        DESTINATION lib/pkgconfig)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/seam.1 DESTINATION share/man/man1)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
        DESTINATION share/doc/seam PATTERN templates EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/seam OPTIONAL)

# The notices of what is copied or linked in, where the system has them.
file(GLOB notices /usr/share/doc/libdlpack-dev/copyright /usr/share/doc/libfp16-dev/copyright
     /usr/share/doc/libboost-context[0-9]*-dev/copyright /usr/share/doc/libjs-chart.js/copyright)
foreach(notice IN LISTS notices)
  cmake_path(GET notice PARENT_PATH folder)
  cmake_path(GET folder FILENAME package)
  install(FILES ${notice} DESTINATION share/doc/seam/third-party RENAME ${package})
endforeach()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME seam-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

add_library(seam_headers INTERFACE)
add_library(seam::headers ALIAS seam_headers)
target_include_directories(seam_headers INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${DLPACK_INCLUDE_DIR})

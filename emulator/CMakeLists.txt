add_subdirectory(source)
add_subdirectory(ptx)

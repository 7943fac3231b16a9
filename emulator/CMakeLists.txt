add_subdirectory(source)

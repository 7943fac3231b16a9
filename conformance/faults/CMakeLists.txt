add_subdirectory(founding)

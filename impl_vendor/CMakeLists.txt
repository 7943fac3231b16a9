# Adapters for other people's libraries. docs/adapters.md describes them.

add_subdirectory(python)

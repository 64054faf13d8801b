add_subdirectory(mesh)

add_subdirectory(mesh)
add_subdirectory(shader)
target_sources(cleave_core PRIVATE shaders.c)

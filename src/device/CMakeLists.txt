target_sources(cleave_core PRIVATE list.c select.c)
add_subdirectory(opencl)

target_sources(cleave_core PRIVATE list.c select.c sums.c)
add_subdirectory(cpu)
add_subdirectory(opencl)

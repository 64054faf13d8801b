target_sources(cleave_core PRIVATE
    film_sums.c list.c select.c)
add_subdirectory(cpu)
add_subdirectory(opencl)

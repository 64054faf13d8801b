# The program links the shared library, so it can reach nothing but the public API, and has its own
# copy of the system layer.
add_executable(cleave_program
    denoising.c device_test.c devices.c flags.c frames.c info.c job.c main.c merge.c monitor.c
    output_check.c outputs.c parser.c render.c stats.c terminal.c values.c
    cluster/cluster.c
    serve/channel.c serve/progressive.c serve/results.c serve/serve.c serve/updates.c)
target_include_directories(cleave_program PRIVATE ..)
target_link_libraries(cleave_program PRIVATE cleave cleave_system)
set_target_properties(cleave_program PROPERTIES
    OUTPUT_NAME cleave RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# It runs the add-on's converter on a .blend, and looks for that beside itself.
target_sources(cleave_program PRIVATE blend.c blender_process.c)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/blender ${PROJECT_BINARY_DIR}/blender
    SYMBOLIC RESULT ignored) # Windows may forbid links; an installed program needs none.

# The module lies beside libcleave, where the program's run path finds it.
option(CLEAVE_MPI "Build the module that shares a frame over MPI, if Open MPI is installed" ON)
pkg_check_modules(OPEN_MPI QUIET IMPORTED_TARGET ompi-c)
if(CLEAVE_MPI AND OPEN_MPI_FOUND)
    add_library(cleave-mpi MODULE cluster/mpi_plugin.c)
    target_include_directories(cleave-mpi PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(cleave-mpi PRIVATE cleave_settings PkgConfig::OPEN_MPI Threads::Threads)
    set_target_properties(cleave-mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(cleave_program cleave-mpi)
endif()

# The program links the shared library, so it can reach nothing but the public API.
add_executable(cleave_program
    device_test.c devices.c flags.c info.c job.c main.c options.c outputs.c render.c stats.c
    terminal.c values.c watch.c)
target_include_directories(cleave_program PRIVATE ..)
target_link_libraries(cleave_program PRIVATE cleave cleave_settings Threads::Threads m)
set_target_properties(cleave_program PROPERTIES
    OUTPUT_NAME cleave RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The albedo tables are computed once, when the library is built, and compiled into it. The
# generator is optimised and unsanitized in every build type, because the build waits for it.
add_executable(generate_albedo_tables main.c)
target_include_directories(generate_albedo_tables PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(generate_albedo_tables PRIVATE cleave_settings m)
set_source_files_properties(main.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")

add_custom_command(OUTPUT albedo_tables.inc
    COMMAND generate_albedo_tables albedo_tables.inc
    DEPENDS generate_albedo_tables
    COMMENT "Computing the albedo tables")
add_custom_target(albedo_tables DEPENDS albedo_tables.inc)
add_dependencies(cleave_core albedo_tables)

set(source ${PROJECT_SOURCE_DIR}/src/compile/albedo_tables.c)
target_sources(cleave_core PRIVATE ${source})
set_source_files_properties(${source} TARGET_DIRECTORY cleave_core
    PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

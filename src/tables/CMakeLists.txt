# The albedo tables are computed once, when the library is built, and compiled into it. The
# generator is optimised and unsanitized in every build type, because the build waits for it.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    # Without a target, the same clang compiles for this machine.
    set(generator ${CMAKE_CURRENT_BINARY_DIR}/generate_albedo_tables)
    add_custom_command(OUTPUT ${generator}
        COMMAND ${CMAKE_C_COMPILER} -O2 -ffp-contract=off -fno-math-errno -MD -MF generator.d
            -I${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR}/main.c -lm -o ${generator}
        DEPFILE generator.d
        VERBATIM)
else()
    set(generator generate_albedo_tables)
    add_executable(${generator} main.c)
    target_include_directories(${generator} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${generator} PRIVATE cleave_settings m)
    set_source_files_properties(main.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
endif()

add_custom_command(OUTPUT albedo_tables.inc
    COMMAND ${generator} albedo_tables.inc
    DEPENDS ${generator}
    COMMENT "Computing the albedo tables")
add_custom_target(albedo_tables DEPENDS albedo_tables.inc)
add_dependencies(cleave_core albedo_tables)

set(source ${PROJECT_SOURCE_DIR}/src/compile/albedo_tables.c)
target_sources(cleave_core PRIVATE ${source})
set_source_files_properties(${source} TARGET_DIRECTORY cleave_core
    PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

# Each tests/unit/AREA/test_NAME.c is a cmocka program named AREA_NAME. The other C files in its
# folder, and those in tests/unit/support, are shared helpers.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB helpers CONFIGURE_DEPENDS unit/*/*.c)
list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
add_library(test_support STATIC ${helpers})
target_include_directories(test_support PUBLIC unit)
target_compile_definitions(test_support PUBLIC TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
    HAS_BRIDGES=$<NOT:$<PLATFORM_ID:Windows>>)
target_link_libraries(test_support PUBLIC cleave_core PkgConfig::CMOCKA)

add_dependencies(test_support cleave_bridges)

file(GLOB programs CONFIGURE_DEPENDS unit/*/test_*.c)
if(WIN32)
    list(FILTER programs EXCLUDE REGEX "test_oclgrind")
endif()
add_custom_target(unit_tests)
foreach(source ${programs})
    string(REGEX REPLACE ".*/([^/]+)/test_(.*)\\.c" "\\1_\\2" name ${source})
    add_executable(test_${name} ${source})
    target_link_libraries(test_${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND test_${name})
    add_dependencies(unit_tests test_${name})
endforeach()
if(TEST opencl_oclgrind) # Debian 13 has no Oclgrind.
    set_tests_properties(opencl_oclgrind
        PROPERTIES SKIP_REGULAR_EXPRESSION "Oclgrind is not installed")
endif()

add_subdirectory(fuzz)

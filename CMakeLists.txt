cmake_minimum_required(VERSION 3.22)

# The kernel needs clang's vector extensions, so prefer clang where the user has not chosen.
if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
    find_program(CMAKE_C_COMPILER clang)
endif()
project(Cleave VERSION 0.2.0 LANGUAGES C)

if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
    if(PROJECT_IS_TOP_LEVEL)
        message(FATAL_ERROR "Cleave needs clang: install it, and configure a new folder with CC unset")
    endif()
    include(cmake/BuildWithClang.cmake)
    return()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# A newer compiler or library brings new warnings, which must not stop a user's build. This comes
# before CLEAVE_TESTS has its default, so it is on only where the tests were asked for by name.
option(CLEAVE_WERROR "Treat warnings as errors" ${CLEAVE_TESTS})
option(CLEAVE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CLEAVE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(CLEAVE_FUZZ "Build the targets in tests/fuzz for libFuzzer, with the sanitizers" OFF)

include(cmake/Compiler.cmake)
include(cmake/Bridge.cmake)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# Each folder adds its sources and libraries to cleave_core. Unit tests link it directly; the
# shared library exports only what the public headers declare.
add_library(cleave_core STATIC)
target_include_directories(cleave_core PUBLIC include src)
target_link_libraries(cleave_core PUBLIC cleave_settings Threads::Threads m ${CMAKE_DL_LIBS})
if(WIN32)
    target_compile_definitions(cleave_core PRIVATE "CLEAVE_API=__declspec(dllexport)")
endif()

include(cmake/Embree.cmake)

foreach(folder base kernel tables image color voxel scene formats compiled compile device film render)
    add_subdirectory(src/${folder})
endforeach()

add_library(cleave SHARED $<TARGET_OBJECTS:cleave_core>)
target_link_libraries(cleave PRIVATE cleave_core)
target_include_directories(cleave PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(cleave PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
export_only_cleave(cleave)
add_dependencies(cleave cleave_bridges)
add_library(Cleave::cleave ALIAS cleave)

add_subdirectory(src/cli)

if(PROJECT_IS_TOP_LEVEL AND SKBUILD) # pip is building.
    add_subdirectory(bindings/python)
elseif(PROJECT_IS_TOP_LEVEL AND (WIN32 OR APPLE))
    add_subdirectory(packaging/folder)
elseif(PROJECT_IS_TOP_LEVEL AND NOT CLEAVE_SANITIZE AND NOT CLEAVE_FUZZ)
    add_subdirectory(packaging)
endif()

if(CLEAVE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    if(NOT CLEAVE_SANITIZE AND NOT CLEAVE_FUZZ)
        add_subdirectory(examples)
    endif()
endif()

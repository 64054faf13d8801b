# Also a project of its own, against an installed Cleave: cmake -S examples -B examples-build
cmake_minimum_required(VERSION 3.22)
project(CleaveExamples LANGUAGES C)

if(NOT TARGET Cleave::cleave)
    find_package(Cleave 0.1 REQUIRED)
endif()

add_executable(cleave-minimal minimal.c)
target_link_libraries(cleave-minimal PRIVATE Cleave::cleave)

find_package(SDL2 QUIET)
if(SDL2_FOUND)
    add_executable(cleave-viewer viewer.c)
    target_link_libraries(cleave-viewer PRIVATE Cleave::cleave SDL2::SDL2)
endif()

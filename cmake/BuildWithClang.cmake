# A project that embeds Cleave may use any compiler, but the kernel needs clang. So Cleave is built
# on the side, and the project sees only the finished library.
include(ExternalProject)
find_program(CLEAVE_CLANG clang REQUIRED)

set(folder ${PROJECT_BINARY_DIR}/with-clang)
set(library ${folder}/${CMAKE_SHARED_LIBRARY_PREFIX}cleave${CMAKE_SHARED_LIBRARY_SUFFIX})
ExternalProject_Add(cleave_with_clang
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${folder}
    CMAKE_ARGS -DCMAKE_C_COMPILER=${CLEAVE_CLANG} -DCLEAVE_TESTS=OFF
        -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target cleave
    BUILD_BYPRODUCTS ${library}
    INSTALL_COMMAND "")

add_library(Cleave::cleave SHARED IMPORTED GLOBAL)
set_target_properties(Cleave::cleave PROPERTIES
    IMPORTED_LOCATION ${library}
    INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
add_dependencies(Cleave::cleave cleave_with_clang)

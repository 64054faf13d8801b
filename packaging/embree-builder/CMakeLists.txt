# Builds only Embree's BVH builder, from the source in SOURCE, as libembree4.a. Cleave uses no more
# of Embree, whose own build assumes Microsoft's compiler on Windows. Its builder is compiled for
# SSE2 alone there too, so the trees are the same.
cmake_minimum_required(VERSION 3.22)
project(EmbreeBuilder LANGUAGES CXX)

file(READ ${SOURCE}/CMakeLists.txt text)
foreach(part MAJOR MINOR PATCH)
    string(REGEX MATCH "EMBREE_VERSION_${part} ([0-9]+)" found "${text}")
    set(EMBREE_VERSION_${part} ${CMAKE_MATCH_1})
endforeach()
math(EXPR EMBREE_VERSION_NUMBER
    "10000 * ${EMBREE_VERSION_MAJOR} + 100 * ${EMBREE_VERSION_MINOR} + ${EMBREE_VERSION_PATCH}")
set(EMBREE_STATIC_LIB ON)
set(EMBREE_MAX_INSTANCE_LEVEL_COUNT 1)
set(EMBREE_CURVE_SELF_INTERSECTION_AVOIDANCE_FACTOR 2.0)
configure_file(${SOURCE}/kernels/config.h.in ${SOURCE}/kernels/config.h)
configure_file(${SOURCE}/kernels/hash.h.in ${SOURCE}/kernels/hash.h)
configure_file(${SOURCE}/kernels/rtcore_config.h.in ${SOURCE}/include/embree4/rtcore_config.h)

add_library(embree4 STATIC builder.cpp)
target_include_directories(embree4 PRIVATE ${SOURCE})
target_compile_definitions(embree4 PRIVATE TASKING_INTERNAL EMBREE_TARGET_SSE2 EMBREE_STATIC_LIB=)
target_compile_options(embree4 PRIVATE -std=c++14 -fno-strict-aliasing -fno-tree-vectorize)

install(TARGETS embree4)
install(DIRECTORY ${SOURCE}/include/embree4 TYPE INCLUDE)

# Embree 4 where there is one, else 3. Its own CMake package wants a C++ compiler, so look directly.
find_library(EMBREE_LIBRARY NAMES embree4 embree3 REQUIRED)
string(REGEX REPLACE ".*embree([34]).*" "\\1" EMBREE_VERSION ${EMBREE_LIBRARY})
find_path(EMBREE_INCLUDE_DIR embree${EMBREE_VERSION}/rtcore.h REQUIRED)

target_compile_definitions(cleave_settings INTERFACE EMBREE_VERSION=${EMBREE_VERSION})
target_include_directories(cleave_settings SYSTEM INTERFACE ${EMBREE_INCLUDE_DIR})
target_link_libraries(cleave_core PUBLIC ${EMBREE_LIBRARY})

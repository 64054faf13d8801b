pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
target_link_libraries(cleave_core PUBLIC PkgConfig::JANSSON ${MESHOPTIMIZER_LIBRARY})
target_sources(cleave_core PRIVATE
    accessor.c animation.c buffer.c camera.c document.c gltf.c json.c light.c material.c
    mesh.c nodes.c objects.c principled.c texture.c vertices.c)

option(CLEAVE_DRACO "Read Draco-compressed glTF, if Draco is found" ON)
# The pkg-config file of Draco 1.5.7 has relative paths, which CMake refuses.
find_path(DRACO_HEADERS draco/compression/decode.h)
find_library(DRACO_LIBRARY draco)
if(CLEAVE_DRACO AND DRACO_HEADERS AND DRACO_LIBRARY)
    target_include_directories(cleave_core SYSTEM PRIVATE ${DRACO_HEADERS})
    target_link_libraries(cleave_core PRIVATE ${DRACO_LIBRARY})
    target_sources(cleave_core PRIVATE draco.c draco_bridge.cpp)
    compile_as_cxx(draco_bridge.cpp)
else()
    target_sources(cleave_core PRIVATE draco_absent.c)
endif()

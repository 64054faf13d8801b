pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
target_link_libraries(cleave_core PUBLIC PkgConfig::JANSSON ${MESHOPTIMIZER_LIBRARY})
target_sources(cleave_core PRIVATE
    accessor.c animation.c buffer.c camera.c document.c gltf.c json.c light.c material.c
    mesh.c nodes.c objects.c texture.c vertices.c)

option(CLEAVE_DRACO "Read Draco-compressed glTF, if Draco is found" ON)
pkg_check_modules(DRACO QUIET IMPORTED_TARGET GLOBAL draco)
if(CLEAVE_DRACO AND DRACO_FOUND)
    target_link_libraries(cleave_core PRIVATE PkgConfig::DRACO)
    target_sources(cleave_core PRIVATE draco.c draco_bridge.cpp)
    compile_as_cxx(draco_bridge.cpp)
else()
    target_sources(cleave_core PRIVATE draco_absent.c)
endif()

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
target_link_libraries(cleave_core PUBLIC PkgConfig::JANSSON ${MESHOPTIMIZER_LIBRARY})
target_sources(cleave_core PRIVATE
    accessor.c animation.c buffer.c camera.c document.c gltf.c json.c light.c material.c
    mesh.c nodes.c objects.c texture.c vertices.c)

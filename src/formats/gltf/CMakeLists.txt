pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
target_link_libraries(cleave_core PUBLIC PkgConfig::JANSSON ${MESHOPTIMIZER_LIBRARY})
target_sources(cleave_core PRIVATE
    accessor.c animation.c buffer.c camera.c document.c gltf.c json.c light.c material.c
    mesh.c nodes.c objects.c texture.c vertices.c)

option(CLEAVE_DRACO "Read Draco-compressed glTF, if Draco is found" ON)
pkg_check_modules(DRACO QUIET IMPORTED_TARGET GLOBAL draco)
if(CLEAVE_DRACO AND DRACO_FOUND)
    target_link_libraries(cleave_core PRIVATE PkgConfig::DRACO stdc++)
    target_sources(cleave_core PRIVATE draco.c draco_bridge.cpp)
    # The same clang compiles the one C++ file, so that no second compiler has to be configured.
    set_source_files_properties(draco_bridge.cpp TARGET_DIRECTORY cleave_core
        PROPERTIES LANGUAGE C COMPILE_OPTIONS "-xc++;-std=c++17;-fno-sanitize=vptr,function")
else()
    target_sources(cleave_core PRIVATE draco_absent.c)
endif()

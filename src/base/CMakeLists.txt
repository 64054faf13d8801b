target_sources(cleave_core PRIVATE
    array.c bridge.c clock.c error.c file.c hash.c library.c log.c memory.c name_map.c parallel.c
    process.c sized.c transform.c version.c)
set_source_files_properties(bridge.c TARGET_DIRECTORY cleave_core
    PROPERTIES COMPILE_DEFINITIONS MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")
set_source_files_properties(version.c TARGET_DIRECTORY cleave_core
    PROPERTIES COMPILE_DEFINITIONS CLEAVE_VERSION_STRING="${PROJECT_VERSION}")

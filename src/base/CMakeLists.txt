# The system layer needs nothing else of Cleave, so that the program can link it too.
set(system posix)
if(WIN32)
    set(system windows)
endif()
file(GLOB system_sources CONFIGURE_DEPENDS ${system}/*.c)
add_library(cleave_system STATIC error.c machine.c ${system_sources})
target_include_directories(cleave_system PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(cleave_system PUBLIC cleave_settings Threads::Threads m ${CMAKE_DL_LIBS})
if(APPLE)
    target_link_libraries(cleave_system PUBLIC iconv)
endif()

target_link_libraries(cleave_core PUBLIC cleave_system)
target_sources(cleave_core PRIVATE
    array.c bridge.c disk_cache.c file.c hash.c log.c memory.c name_map.c parallel.c process.c sized.c
    transform.c version.c)
set_source_files_properties(bridge.c TARGET_DIRECTORY cleave_core
    PROPERTIES COMPILE_DEFINITIONS MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")
set_source_files_properties(version.c TARGET_DIRECTORY cleave_core
    PROPERTIES COMPILE_DEFINITIONS CLEAVE_VERSION_STRING="${PROJECT_VERSION}")

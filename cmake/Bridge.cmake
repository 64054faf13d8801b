# Modules that hold our calls to large C++ libraries; src/base/bridge.h opens them.

# They lie beside libcleave, where these run paths find them.
set(CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR})
set(CMAKE_INSTALL_RPATH $ORIGIN)
if(APPLE)
    set(CMAKE_INSTALL_RPATH @loader_path)
endif()

# Building this target builds every bridge whose library was found.
add_custom_target(cleave_bridges)

# add_bridge(NAME SOURCE LIBRARIES...) builds libcleave-NAME from one C++ file.
function(add_bridge name source)
    set(module cleave-${name})
    add_library(${module} MODULE ${source})
    set_source_files_properties(${source}
        PROPERTIES LANGUAGE C COMPILE_OPTIONS "-xc++;-std=c++17;-fno-sanitize=all")
    target_include_directories(${module}
        PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${module} PRIVATE cleave_settings ${ARGN} ${CXX_LIBRARY} m)
    export_only_cleave(${module})
    set_target_properties(${module} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(cleave_bridges ${module})
    set_property(GLOBAL APPEND PROPERTY CLEAVE_BRIDGES ${module})
endfunction()

# Only OpenSubdiv's Far, Sdc and Vtr are used. A static osdCPU serves as well as a shared one.
find_path(OPENSUBDIV_INCLUDE_DIR opensubdiv/far/topologyRefiner.h REQUIRED)
find_library(OPENSUBDIV_LIBRARY osdCPU REQUIRED)
target_include_directories(cleave_core SYSTEM PRIVATE ${OPENSUBDIV_INCLUDE_DIR})
target_link_libraries(cleave_core PRIVATE ${OPENSUBDIV_LIBRARY})
target_sources(cleave_core PRIVATE
    normals.c opensubdiv_bridge.cpp quads.c refine.c seams.c subdivide.c tangents.c)
compile_as_cxx(opensubdiv_bridge.cpp)

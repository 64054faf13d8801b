target_sources(cleave_core PRIVATE grid.c survey.c vdb.c)

find_path(OPENVDB_INCLUDE_DIR openvdb/openvdb.h)
find_library(OPENVDB_LIBRARY openvdb)
find_library(TBB_LIBRARY tbb)
pkg_check_modules(IMATH QUIET IMPORTED_TARGET Imath)
if(OPENVDB_INCLUDE_DIR AND OPENVDB_LIBRARY AND TBB_LIBRARY)
    add_bridge(vdb vdb_bridge.cpp ${OPENVDB_LIBRARY} ${TBB_LIBRARY}
        $<TARGET_NAME_IF_EXISTS:PkgConfig::IMATH>)
    target_include_directories(cleave-vdb SYSTEM PRIVATE ${OPENVDB_INCLUDE_DIR})
endif()

target_sources(cleave_core PRIVATE config.c fit.c spaces.c)

find_path(OPENCOLORIO_INCLUDE_DIR OpenColorIO/OpenColorIO.h)
find_library(OPENCOLORIO_LIBRARY OpenColorIO)
if(OPENCOLORIO_INCLUDE_DIR AND OPENCOLORIO_LIBRARY)
    add_bridge(ocio ocio_bridge.cpp ${OPENCOLORIO_LIBRARY})
    target_include_directories(cleave-ocio SYSTEM PRIVATE ${OPENCOLORIO_INCLUDE_DIR})
endif()

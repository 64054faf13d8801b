# Only Assimp's headers are needed to build. The library of the same version is opened at run time.
option(CLEAVE_ASSIMP "Read FBX, if Assimp is found" ON)
if(CLEAVE_ASSIMP)
    pkg_check_modules(ASSIMP assimp>=5.2)
endif()

if(CLEAVE_ASSIMP AND ASSIMP_FOUND)
    string(REGEX MATCH "^[0-9]+" major ${ASSIMP_VERSION})
    target_include_directories(cleave_core SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
    target_sources(cleave_core PRIVATE
        assimp.c deform.c library.c material.c meshes.c pose.c stage.c)
    set_source_files_properties(library.c TARGET_DIRECTORY cleave_core
        PROPERTIES COMPILE_DEFINITIONS ASSIMP_MAJOR="${major}")
else()
    target_sources(cleave_core PRIVATE absent.c)
endif()

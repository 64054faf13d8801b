# What `cmake --install` and CPack give.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Sorts what cleave_core links into our own archives and the system's libraries.
get_target_property(linked cleave_core LINK_LIBRARIES)
list(FILTER linked EXCLUDE REGEX "^(::@|cleave_settings$)")
set(archives "")
set(STATIC_DEPENDENCIES "")
foreach(item ${linked})
    if(item MATCHES "::")
        get_target_property(libraries ${item} INTERFACE_LINK_LIBRARIES)
        if(libraries)
            list(APPEND STATIC_DEPENDENCIES ${libraries})
        endif()
    elseif(TARGET ${item})
        list(APPEND archives $<TARGET_FILE:${item}>)
    else()
        list(APPEND STATIC_DEPENDENCIES ${item})
    endif()
endforeach()
list(TRANSFORM STATIC_DEPENDENCIES REPLACE "^/.*/lib([^/]+)\\.(so|a)$" "\\1")
list(TRANSFORM STATIC_DEPENDENCIES PREPEND "-l" REGEX "^[^-]")
list(REMOVE_DUPLICATES STATIC_DEPENDENCIES)
list(JOIN STATIC_DEPENDENCIES " " STATIC_FLAGS)

# Visibility means nothing inside an archive. Joined into one object, the other symbols can be made
# local, so that names such as file_read cannot clash with a program's own.
find_program(GNU_LINKER NAMES ld.bfd ld REQUIRED)
set(static_library ${PROJECT_BINARY_DIR}/libcleave.a)
add_custom_command(OUTPUT ${static_library}
    COMMAND ${GNU_LINKER} -r --force-group-allocation -o cleave.o
        --whole-archive $<TARGET_FILE:cleave_core> --no-whole-archive ${archives}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=cleave_* cleave.o
    COMMAND ${CMAKE_AR} rcs ${static_library} cleave.o
    DEPENDS cleave_core ${archives}
    COMMENT "Making the static library"
    VERBATIM)

add_custom_command(OUTPUT cleave.1
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:cleave_program> -DVERSION=${PROJECT_VERSION}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/ManPage.cmake
    DEPENDS cleave_program ManPage.cmake cleave.1.in
    COMMENT "Writing the man page"
    VERBATIM)
add_custom_target(cleave_installables ALL DEPENDS ${static_library} cleave.1)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Cleave)
configure_package_config_file(CleaveConfig.cmake.in CleaveConfig.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(CleaveConfigVersion.cmake COMPATIBILITY SameMajorVersion)
file(RELATIVE_PATH LIB_TO_INCLUDE ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cleave.pc.in cleave.pc @ONLY)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(cleave_program PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

set(made ${CMAKE_CURRENT_BINARY_DIR})
install(TARGETS cleave EXPORT CleaveTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS cleave_program)
get_property(bridges GLOBAL PROPERTY CLEAVE_BRIDGES)
install(TARGETS ${bridges} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
if(TARGET cleave-mpi)
    install(TARGETS cleave-mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT mpi)
endif()
install(EXPORT CleaveTargets NAMESPACE Cleave:: DESTINATION ${package_folder})
install(FILES ${made}/CleaveConfig.cmake ${made}/CleaveConfigVersion.cmake
    DESTINATION ${package_folder})
install(FILES ${static_library} TYPE LIB)
install(FILES ${made}/cleave.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${made}/cleave.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME cleave
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cleave TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ ${PROJECT_SOURCE_DIR}/examples
    DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/cleave PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/blender DESTINATION ${CMAKE_INSTALL_DATADIR}/cleave
    PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright
    DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/cleave)

set(CPACK_GENERATOR DEB)
# Without the MPI module, which would make every user install Open MPI.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};Cleave;Unspecified;/")
set(CPACK_PACKAGE_NAME cleave)
set(CPACK_PACKAGE_CONTACT "The Cleave developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Path tracer for Cycles and glTF scenes, on OpenCL or the CPU")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The cleave program, and libcleave with its headers.")
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libassimp5, ocl-icd-libopencl1")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_STRIP_FILES ON)
include(CPack)

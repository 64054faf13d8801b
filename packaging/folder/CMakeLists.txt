# What `cmake --install` gives on Windows and macOS: a folder that may be put anywhere.
include(GNUInstallDirs)

set_target_properties(cleave_program PROPERTIES
    INSTALL_RPATH @loader_path/../${CMAKE_INSTALL_LIBDIR})
install(TARGETS cleave cleave_program)
get_property(bridges GLOBAL PROPERTY CLEAVE_BRIDGES)
install(TARGETS ${bridges}
    LIBRARY DESTINATION $<IF:$<PLATFORM_ID:Windows>,${CMAKE_INSTALL_BINDIR},${CMAKE_INSTALL_LIBDIR}>)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cleave TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ ${PROJECT_SOURCE_DIR}/examples
    DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/cleave PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/blender DESTINATION ${CMAKE_INSTALL_DATADIR}/cleave
    PATTERN __pycache__ EXCLUDE)

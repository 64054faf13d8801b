# What pip puts into cleave/renderer when it builds from the source: the layout of the bundle.

# A wheel cannot hold links, so the library has the one name that the program asks for.
set_target_properties(cleave PROPERTIES VERSION 0)
set_target_properties(cleave_program PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
get_property(bridges GLOBAL PROPERTY CLEAVE_BRIDGES)
install(TARGETS cleave cleave_program ${bridges}
    RUNTIME DESTINATION bin LIBRARY DESTINATION lib NAMELINK_SKIP)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/blender DESTINATION share/cleave
    PATTERN __pycache__ EXCLUDE)

pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET GLOBAL expat)
target_link_libraries(cleave_core PUBLIC PkgConfig::EXPAT)
target_sources(cleave_core PRIVATE
    arrays.c attributes.c document.c elements.c geometry.c images.c include.c legacy.c lights.c
    objects.c reader.c shaders.c update.c volume.c xml.c)
# Debian 13's Expat deprecates the functions that give a line and a column. Their 64-bit successors
# are not in Debian 12's.
set_source_files_properties(document.c reader.c TARGET_DIRECTORY cleave_core
    PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)

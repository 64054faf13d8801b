add_subdirectory(image)
add_subdirectory(xml)
target_sources(cleave_core PRIVATE load.c path.c)

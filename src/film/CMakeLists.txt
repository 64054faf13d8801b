target_sources(cleave_core PRIVATE
    adaptive.c checkpoint.c display.c film.c passes.c picture.c resolve.c view.c write.c)
target_link_libraries(cleave_core PRIVATE PkgConfig::XXHASH)

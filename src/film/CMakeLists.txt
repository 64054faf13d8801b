target_sources(cleave_core PRIVATE
    adaptive.c bake.c catcher.c checkpoint.c convert.c cryptomatte.c denoise.c display.c film.c
    legend.c merge.c oidn.c part.c passes.c picture.c read.c resolve.c view.c write.c)
target_link_libraries(cleave_core PRIVATE PkgConfig::XXHASH)

target_sources(cleave_core PRIVATE
    adaptive.c bake.c checkpoint.c convert.c cryptomatte.c denoise.c denoiser.c display.c film.c
    merge.c oidn.c partial.c pass_metadata.c passes.c picture.c read.c resolve.c shadow_catcher.c
    view.c view_transform.c write.c)
target_link_libraries(cleave_core PRIVATE PkgConfig::XXHASH)

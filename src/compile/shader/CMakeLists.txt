target_sources(cleave_core PRIVATE
    closures.c code.c emit.c fill.c ies.c lower.c needs.c op.c order.c rules.c sky.c
    sky_multiple.c sky_single.c sources.c spectrum.c texels.c textures.c)

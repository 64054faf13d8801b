target_sources(cleave_core PRIVATE
    closure_rules.c closures.c code.c emit.c fill.c ies.c lower.c needs.c op.c order.c rules.c sky.c
    sky_hazy.c sky_multiple.c sky_single.c sources.c spectrum.c surface_normal.c texels.c textures.c)

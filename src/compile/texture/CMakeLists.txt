target_sources(cleave_core PRIVATE
    texels.c textures.c)

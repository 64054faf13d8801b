target_sources(cleave_core PRIVATE
    image_cache.c texels.c textures.c)

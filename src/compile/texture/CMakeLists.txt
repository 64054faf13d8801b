target_sources(cleave_core PRIVATE
    image_cache.c packing.c texel_image.c texels.c textures.c)

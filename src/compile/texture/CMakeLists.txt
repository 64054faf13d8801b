target_sources(cleave_core PRIVATE
    image_cache.c packing.c scene_colors.c texel_image.c texels.c textures.c)

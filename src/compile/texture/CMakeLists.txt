target_sources(cleave_core PRIVATE
    grey_curve.c image_cache.c packing.c resample.c scene_colors.c survey.c texel_image.c texels.c
    textures.c tile_file.c tiling.c tx_tiles.c)

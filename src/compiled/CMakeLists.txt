target_sources(cleave_core PRIVATE
    dirty_ranges.c paged_images.c requirements.c scene.c)

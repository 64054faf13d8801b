target_sources(cleave_core PRIVATE
    dirty_ranges.c requirements.c scene.c)

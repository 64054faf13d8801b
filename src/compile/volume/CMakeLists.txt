target_sources(cleave_core PRIVATE
    camera_volumes.c majorant_grids.c volumes.c)

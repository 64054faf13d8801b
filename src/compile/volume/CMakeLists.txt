target_sources(cleave_core PRIVATE
    majorant_grids.c volumes.c)

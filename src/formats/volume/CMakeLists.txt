target_sources(cleave_core PRIVATE api.c volume.c)

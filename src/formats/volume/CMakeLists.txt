target_sources(cleave_core PRIVATE api.c bare.c volume.c)

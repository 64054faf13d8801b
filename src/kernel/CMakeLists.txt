target_sources(cleave_core PRIVATE shader/fold.c volume/constant_fold.c)

target_sources(cleave_core PRIVATE tangents.c)

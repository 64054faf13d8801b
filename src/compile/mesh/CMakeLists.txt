target_sources(cleave_core PRIVATE edges.c subdivide.c tangents.c)

target_sources(cleave_core PRIVATE graph.c node_types.c)

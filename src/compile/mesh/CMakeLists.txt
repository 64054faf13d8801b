target_sources(cleave_core PRIVATE
    edges.c refine.c smooth_uv.c subdivide.c tangents.c)

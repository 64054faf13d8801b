target_sources(cleave_core PRIVATE
    builder.c bvh.c curve.c embree.c instance_bounds.c primitives.c spatial_split.c writer.c)

target_sources(cleave_core PRIVATE
    bvh.c compaction.c images.c placement.c shader_key.c shapes.c)

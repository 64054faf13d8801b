target_sources(cleave_core PRIVATE
    bvh.c compaction.c)

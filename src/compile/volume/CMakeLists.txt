target_sources(cleave_core PRIVATE
    camera_volumes.c majorant_cells.c majorant_grids.c overlap.c probing.c proportional.c volumes.c
    voxel_grids.c voxel_probes.c voxel_range.c voxel_tree.c)

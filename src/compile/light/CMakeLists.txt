target_sources(cleave_core PRIVATE
    caustics.c cluster.c emitters.c guide.c instances.c lamp_bvh.c lamps.c lights.c mesh_emission.c
    meshes.c partition.c regions.c tree.c triangles.c visibility.c world.c)

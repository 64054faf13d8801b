add_subdirectory(mesh)
add_subdirectory(shader)
target_sources(cleave_core PRIVATE
    camera.c compile.c compiled.c embree.c integrator.c motion.c shaders.c volumes.c
    ages.c kept.c pictures.c placement.c shader_key.c volume_grids.c
    bvh/builder.c bvh/bvh.c bvh/items.c bvh/keep.c bvh/split.c bvh/strand.c bvh/writer.c
    geometry/attributes.c geometry/derived.c geometry/dicing.c geometry/displace.c
    geometry/objects.c geometry/primitives.c geometry/reuse.c geometry/shapes.c
    light/guide.c light/lamps.c light/lights.c light/meshes.c light/survey.c
    light/tree.c light/world.c)

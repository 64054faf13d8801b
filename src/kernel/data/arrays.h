/* The one list of the scene's arrays. Each is a buffer and a kernel argument of its own.
 * A PAGED array can pass a device's allocation limit, and is then spread over several buffers.
 * That limit is at least a quarter of the memory, and the others are capped or are small beside a
 * paged one. Each page is an argument too, and OpenCL promises room for only 1,024 bytes of them.
 */
#ifndef CLEAVE_KERNEL_DATA_ARRAYS_H
#define CLEAVE_KERNEL_DATA_ARRAYS_H

#include "kernel/data/bvh.h"
#include "kernel/data/cutout.h"
#include "kernel/data/geometry.h"
#include "kernel/data/light.h"
#include "kernel/data/shader.h"
#include "kernel/data/volume.h"
#include "kernel/data/voxels.h"

/* Their pieces stay from one compilation to the next. */
#define CACHED_ARRAYS(PAGED)            \
    PAGED(BvhNode, bvh_nodes)           \
    PAGED(BvhPrimitive, bvh_primitives) \
    PAGED(Vertex, vertices)             \
    PAGED(Primitive, primitives)        \
    PAGED(float, attribute_values)      \
    PAGED(uint, voxels)                 \
    PAGED(uint, texels)

/* Each compilation makes these afresh. */
#define FRESH_ARRAYS(WHOLE, PAGED)    \
    PAGED(ObjectData, objects)        \
    PAGED(MotionKey, motion_keys)     \
    PAGED(AttributeEntry, attributes) \
    WHOLE(ShaderData, shaders)        \
    WHOLE(CutoutData, cutouts)        \
    WHOLE(VolumeData, volumes)        \
    WHOLE(VolumeCell, volume_cells)   \
    WHOLE(uint, programs)             \
    WHOLE(TextureData, textures)      \
    PAGED(LightData, lights)          \
    PAGED(LightNode, light_tree)      \
    WHOLE(LampNode, lamp_nodes)       \
    WHOLE(uint, light_of_primitive)   \
    WHOLE(WorldCell, world_map)       \
    WHOLE(RegionSplit, region_splits) \
    WHOLE(float, albedo_tables)       \
    WHOLE(float, camera_tables)       \
    WHOLE(uint, sobol_table)

#define SCENE_ARRAYS(WHOLE, PAGED) CACHED_ARRAYS(PAGED) FRESH_ARRAYS(WHOLE, PAGED)

/* The most buffers that a paged array takes. */
enum { MAX_PAGES = 8 };

#endif

/* Hashes where every object is, to tell whether the top-level BVH can be reused. */
#include "compile/geometry/placement.h"

#include "compile/cache/bvh.h"
#include "compile/geometry/objects.h"

static uint64_t placement_key(const CompiledScene *out)
{
    uint64_t key = 1;
    for (size_t i = 0; i < out->objects.count; i++) {
        const uint shape = out->shape_of_object.items[i];
        const ObjectData *object = &out->objects.items[i];
        if (shape != NONE) {
            const uint64_t fields[] = {i, shape, out->shapes.items[shape].key, object->visibility};
            HASH_VALUE(&key, fields);
            HASH_VALUE(&key, object->to_world);
            if (object->motion_steps) {
                hash_bytes(&key, out->motion_keys.items + object->motion,
                           object->motion_steps * sizeof(MotionKey));
            }
        }
    }
    return key;
}

/* Looser than scene_bounds, but it reads no vertex. */
static Bounds bounds_of_boxes(const CompiledScene *out)
{
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < out->objects.count; i++) {
        if (out->shape_of_object.items[i] != NONE) {
            bounds = bounds_merge(bounds, object_bounds(out, i));
        }
    }
    return bounds;
}

bool update_placement(CompiledScene *out)
{
    const uint64_t placement = placement_key(out);
    if (placement == out->cache.placement) {
        return false;
    }
    out->cache.placement = placement;
    bvh_evict_top_level(out);
    return true;
}

void update_scene_bounds(const Compiler *compiler)
{
    compiler->out->cache.bounds = compiler->options->interactive ? bounds_of_boxes(compiler->out)
                                                                 : scene_bounds(compiler->scene);
}

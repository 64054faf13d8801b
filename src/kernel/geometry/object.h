/* Objects' transforms and vertices at a given time. `object` must not be NONE. */
#ifndef CLEAVE_KERNEL_GEOMETRY_OBJECT_H
#define CLEAVE_KERNEL_GEOMETRY_OBJECT_H

#include "kernel/geometry/motion.h"
#include "kernel/scene.h"

/* A macro, so that what it guards is dropped before Mesa inlines it. */
#define object_moves(scene, object) \
    (HAS(scene, FEATURE_OBJECT_MOTION) && FETCH(scene, objects, object).motion_steps)

INLINE bool object_is_instanced(const KernelScene *scene, uint object)
{
    return HAS(scene, FEATURE_INSTANCES) &&
           (FETCH(scene, objects, object).flags & OBJECT_INSTANCED);
}

MAYBE_INLINE Affine object_to_world(const KernelScene *scene, uint object, float time)
{
    GLOBAL const ObjectData *data = &FETCH(scene, objects, object);
    if (object_moves(scene, object)) {
        return motion_at(scene, data->motion, data->motion_steps, time);
    }
    return LOAD_AFFINE(data->to_world);
}

MAYBE_INLINE Affine object_to_local(const KernelScene *scene, uint object, float time)
{
    if (object_moves(scene, object)) {
        return affine_inverse(object_to_world(scene, object, time));
    }
    return LOAD_AFFINE(FETCH(scene, objects, object).to_object);
}

/* A vertex's position at `time`, as stored: in the world's space unless the object is instanced.
 * For curves and points, w is the radius. */
INLINE float4 vertex_at(const KernelScene *scene, uint object, uint index, float time)
{
    if (HAS(scene, FEATURE_VERTEX_MOTION) && FETCH(scene, objects, object).vertex_steps) {
        GLOBAL const ObjectData *data = &FETCH(scene, objects, object);
        float t = 0;
        const uint first =
            index + data->vertex_count * motion_interval(data->vertex_steps, time, &t);
        const Vertex from = FETCH(scene, vertices, first);
        const Vertex to = FETCH(scene, vertices, first + data->vertex_count);
        const float3 p = mix(LOAD3(from.position), LOAD3(to.position), t);
        return vec4(p.x, p.y, p.z, as_float(from.extra));
    }
    const Vertex vertex = FETCH(scene, vertices, index);
    return vec4(vertex.position.x, vertex.position.y, vertex.position.z, as_float(vertex.extra));
}

#endif

/* Motion blur of transforms: interpolation between keys while the shutter is open. */
#ifndef CLEAVE_KERNEL_GEOMETRY_MOTION_H
#define CLEAVE_KERNEL_GEOMETRY_MOTION_H

#include "kernel/data/geometry.h"
#include "kernel/math/affine.h"
#include "kernel/math/quaternion.h"
#include "kernel/scene.h"

/* The first of the two keys around `time`, of `steps` even ones; `blend` is the way between. */
INLINE uint motion_interval(uint steps, float time, float *blend)
{
    const float place = time * (float)(steps - 1);
    const uint key = min((uint)place, steps - 2);
    *blend = place - (float)key;
    return key;
}

INLINE_ON_GCN Affine motion_between(GLOBAL const MotionKey *earlier, GLOBAL const MotionKey *later,
                                    float t)
{
    const float4 q = quaternion_slerp(LOAD_ROW(earlier->rotation), LOAD_ROW(later->rotation), t);
    const Affine from = LOAD_AFFINE(earlier->stretch);
    const Affine to = LOAD_AFFINE(later->stretch);
    const Affine s = {mix(from.x, to.x, t), mix(from.y, to.y, t), mix(from.z, to.z, t)};
    const float3 x = quaternion_rotate(q, vec3(s.x.x, s.y.x, s.z.x));
    const float3 y = quaternion_rotate(q, vec3(s.x.y, s.y.y, s.z.y));
    const float3 z = quaternion_rotate(q, vec3(s.x.z, s.y.z, s.z.z));
    return affine_from_columns(x, y, z, affine_translation(s));
}

/* Of the `steps` keys that start at `first`. */
INLINE Affine motion_at(const KernelScene *scene, uint first, uint steps, float time)
{
    float t = 0;
    const uint key = first + motion_interval(steps, time, &t);
    return motion_between(&FETCH(scene, motion_keys, key), &FETCH(scene, motion_keys, key + 1), t);
}

#endif

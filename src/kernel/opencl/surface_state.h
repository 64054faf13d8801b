/* What the closures stage hands to the scatter stage. It lies after the node stages' values, by a
 * hit's place in its queue, so that neighbouring work-items use neighbouring records. */
#ifndef CLEAVE_KERNEL_OPENCL_SURFACE_STATE_H
#define CLEAVE_KERNEL_OPENCL_SURFACE_STATE_H

#include "kernel/integrator/surface_shade.h"
#include "kernel/opencl/state.h"

INLINE GLOBAL uint4 *surface_record(SplitState state, uint place, uint record)
{
    return state.records +
           ((STATE_RECORDS(STATE_FEATURES) + state.node_records + record) * state.capacity + place);
}

#define SURFACE_RECORD(state, place, name) (*surface_record(state, place, RECORD_SURFACE_##name))

/* `loaded` is room for one lobe. */
INLINE LobeStore pooled_lobes(SplitState state, uint place, Lobe *loaded)
{
    const LobeStore store = {loaded, (GLOBAL float4 *)&SURFACE_RECORD(state, 0, LOBES), place,
                             state.capacity};
    return store;
}

/* What a shader cannot change. */
INLINE void store_point(SplitState state, uint place, const ShadePoint *point)
{
    SURFACE_RECORD(state, place, POSITION) = record_of(point->position, as_uint(point->clearance));
    SURFACE_RECORD(state, place, PLANE) = record_of(
        point->geometric_normal, point->ray_flags | (uint)point->backfacing << PATH_FLAG_BITS);
}

/* It lacks its normal and region. Also gives `path` the flags that a shadow catcher has set. */
INLINE ShadePoint load_point(const KernelScene *scene, SplitState state, uint place, Path *path,
                             Hit hit)
{
    const float4 position = as_float4(SURFACE_RECORD(state, place, POSITION));
    const uint4 plane = SURFACE_RECORD(state, place, PLANE);
    path->ray.flags = plane.w & ((1U << PATH_FLAG_BITS) - 1);
    ShadePoint point = point_on_primitive(scene, &path->ray, hit);
    point_set_path(scene, path, &point);
    point.position = position.xyz;
    point.clearance = position.w;
    point.geometric_normal = as_float4(plane).xyz;
    point.backfacing = plane.w >> PATH_FLAG_BITS;
    return point;
}

/* Follows store_point. The lobes are there already, and the emission has been gathered. */
INLINE void store_surface(const KernelScene *scene, SplitState state, uint place,
                          const Surface *surface)
{
    const Closures *closures = &surface->closures;
    SURFACE_RECORD(state, place, NORMAL) = record_of(surface->point.normal, surface->point.region);
    SURFACE_RECORD(state, place, CLOSURES) =
        (uint4)(closures->count << 1 | (uint)surface->is_boundary, closures->kinds,
                as_uint(closures->total_sample_weight), as_uint(min3(closures->holdout)));
    if (HAS(scene, FEATURE_TRANSPARENT)) {
        SURFACE_RECORD(state, place, TRANSPARENCY) =
            record_of(closures->transparency, as_uint(surface->transparent_probability));
    }
}

INLINE Surface load_surface(const KernelScene *scene, SplitState state, uint place, Path *path,
                            Hit hit, Lobe *loaded)
{
    const uint4 normal = SURFACE_RECORD(state, place, NORMAL);
    const uint4 sums = SURFACE_RECORD(state, place, CLOSURES);
    Surface surface = {load_point(scene, state, place, path, hit),
                       closures_in(pooled_lobes(state, place, loaded), 0),
                       HAS(scene, FEATURE_VOLUME) && (sums.x & 1), 0};
    surface.point.normal = as_float4(normal).xyz;
    surface.point.region = normal.w;
    surface.closures.count = sums.x >> 1;
    surface.closures.kinds = sums.y;
    surface.closures.total_sample_weight = as_float(sums.z);
    surface.closures.holdout = splat3(as_float(sums.w));
    if (HAS(scene, FEATURE_TRANSPARENT)) {
        const float4 transparency = as_float4(SURFACE_RECORD(state, place, TRANSPARENCY));
        surface.closures.transparency = transparency.xyz;
        surface.transparent_probability = transparency.w;
    }
    return surface;
}

#endif

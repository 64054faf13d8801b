/* The triangles within a small sphere. Ambient Occlusion and Bevel trace several short rays about
 * one point, and mostly meet one or two triangles. So the BVH is traversed once, with the sphere,
 * and each ray tests only what that found. Where it finds too much, the rays are traced as usual.
 */
#ifndef CLEAVE_KERNEL_BVH_NEIGHBORHOOD_H
#define CLEAVE_KERNEL_BVH_NEIGHBORHOOD_H

#include "kernel/bvh/trace.h"

enum {
    MAX_NEIGHBORS = 12,
    MAX_NEIGHBORHOOD_STEPS = 96, /* About what three rays would take. */
    NEIGHBORHOOD_STACK_SIZE = 32,
    CROWDED = MAX_NEIGHBORS + 1
};

typedef struct Neighbor {
    uint leaf_index; /* In `bvh_primitives`. */
    uint object;
} Neighbor;

typedef struct Neighborhood {
    Neighbor *neighbors; /* Room for MAX_NEIGHBORS. */
    uint count;          /* Or CROWDED. */
} Neighborhood;

/* The part of a sphere in which `dot(up, offset from the centre)` is over `floor`. */
typedef struct SphereQuery {
    float3 center;
    float radius;
    float3 up;
    float floor;
} SphereQuery;

INLINE Corners neighbor_corners(const KernelScene *scene, const BvhPrimitive *prim, uint object,
                                float time)
{
    Corners corners = {LOAD3(prim->a), LOAD3(prim->b), LOAD3(prim->c)};
    if (object_is_instanced(scene, object)) {
        const Affine to_world = object_to_world(scene, object, time);
        corners.a = affine_point(to_world, corners.a);
        corners.b = affine_point(to_world, corners.b);
        corners.c = affine_point(to_world, corners.c);
    }
    return corners;
}

/* Whether a sphere at the origin lies wholly on the side of a plane that `outwards` points from. */
INLINE bool is_beyond_plane(float3 on_plane, float3 outwards, float radius)
{
    const float gap = -dot(on_plane, outwards);
    return gap > 0.0f && square(gap) > square(radius) * dot(outwards, outwards);
}

/* By the triangle's plane and its three edges, so it errs towards true near the corners. */
INLINE bool triangle_near_sphere(Corners corners, SphereQuery sphere)
{
    const float3 a = corners.a - sphere.center;
    const float3 b = corners.b - sphere.center;
    const float3 c = corners.c - sphere.center;
    const float3 normal = normalize_or_zero(cross(b - a, c - a));
    const float3 heights = vec3(dot(a, sphere.up), dot(b, sphere.up), dot(c, sphere.up));
    return max3(heights) > sphere.floor && fabs(dot(a, normal)) <= sphere.radius &&
           !is_beyond_plane(a, cross(b - a, normal), sphere.radius) &&
           !is_beyond_plane(b, cross(c - b, normal), sphere.radius) &&
           !is_beyond_plane(c, cross(a - c, normal), sphere.radius);
}

/* For each child, how far its box and the query's overlap along one axis; negative if they do not.
 */
INLINE float4 slab_overlaps(uint lows, uint highs, float step, float offset, float extent)
{
    const float start = offset - step * BYTE_BIAS;
    const float reach = extent + step * 0.01f; /* Covers the rounding of `start`. */
    return fmin(biased_bytes(highs) * step + start, (float4)reach) -
           fmax(biased_bytes(lows) * step + start, (float4)-reach);
}

/* Stacks the children whose boxes meet the box of half sides `extent`; gives the new depth. */
INLINE uint push_near_children(const KernelScene *scene, uint index, float3 center, float3 extent,
                               uint *stack, uint depth)
{
    const BvhNode node = FETCH(scene, bvh_nodes, index);
    const float3 offset = LOAD3(node.origin) - center;
    const float4 overlaps =
        fmin(fmin(slab_overlaps(node.low_x, node.high_x, node.step_x, offset.x, extent.x),
                  slab_overlaps(node.low_y, node.high_y, node.step_y, offset.y, extent.y)),
             slab_overlaps(node.low_z, node.high_z, node.step_z, offset.z, extent.z));
    const float each[BVH_WIDTH] = {overlaps.x, overlaps.y, overlaps.z, overlaps.w};
#pragma unroll
    for (int i = 0; i < BVH_WIDTH; i++) {
        if (each[i] >= 0.0f) {
            stack[depth++] = node.child[i];
        }
    }
    return depth;
}

/* The state of a search: the sphere's box is in the space of the BVH being traversed. */
typedef struct NeighborSearch {
    float3 center, extent;
    uint instance, instance_depth; /* The stack's entries from that depth up are the instance's. */
    uint *stack;
    uint depth;
} NeighborSearch;

INLINE void search_in_world(NeighborSearch *search, SphereQuery sphere)
{
    search->center = sphere.center;
    search->extent = splat3(sphere.radius);
    search->instance = NONE;
    search->instance_depth = 0;
}

INLINE void search_in_instance(const KernelScene *scene, NeighborSearch *search, SphereQuery sphere,
                               uint object, uint root, float time)
{
    const Affine map = object_to_local(scene, object, time);
    search->center = affine_point(map, sphere.center);
    search->extent = vec3(length(map.x.xyz), length(map.y.xyz), length(map.z.xyz)) * sphere.radius;
    search->instance = object;
    search->instance_depth = search->depth;
    search->stack[search->depth++] = root;
}

/* Takes one primitive of a leaf. Anything but a still triangle leaves the rays to the BVH. */
INLINE void search_primitive(const KernelScene *scene, const Ray *filter, SphereQuery sphere,
                             uint entry, NeighborSearch *search, Neighborhood *found)
{
    const BvhPrimitive prim = FETCH(scene, bvh_primitives, entry & ~BVH_LEAF);
    if (!(prim.flags & PRIM_LAST)) {
        search->stack[search->depth++] = entry + 1;
    }
    const bool inside = HAS(scene, FEATURE_INSTANCES) && search->instance != NONE;
    const uint object = inside ? search->instance : prim.object;
    const uint kind = (prim.flags >> PRIM_KIND_SHIFT) & OBJECT_KIND;
    if (!inside && !object_visible_to_ray(scene, filter, object, prim.flags)) {
        return;
    }
    if (HAS(scene, FEATURE_INSTANCES) && kind == PRIMITIVE_INSTANCE) {
        search_in_instance(scene, search, sphere, object, prim.primitive, filter->time);
    } else if (kind != PRIMITIVE_TRIANGLE || (prim.flags & PRIM_MOTION)) {
        found->count = CROWDED;
    } else if (triangle_near_sphere(neighbor_corners(scene, &prim, object, filter->time), sphere) &&
               found->count++ < MAX_NEIGHBORS) {
        const Neighbor neighbor = {entry & ~BVH_LEAF, object};
        found->neighbors[found->count - 1] = neighbor;
    }
}

/* What rays with the flags, the time and the `only_object` of `filter` can hit in the sphere. */
INLINE Neighborhood find_neighborhood(const KernelScene *scene, const Ray *filter,
                                      SphereQuery sphere, Neighbor *room)
{
    uint stack[NEIGHBORHOOD_STACK_SIZE];
    stack[0] = ray_bvh_root(scene, filter);
    NeighborSearch search = {.stack = stack, .depth = stack[0] != NONE};
    search_in_world(&search, sphere);
    Neighborhood found = {room, 0};
    for (uint steps = 0; search.depth && found.count != CROWDED; steps++) {
        if (steps == MAX_NEIGHBORHOOD_STEPS || search.depth + BVH_WIDTH > NEIGHBORHOOD_STACK_SIZE) {
            found.count = CROWDED;
            break;
        }
        if (HAS(scene, FEATURE_INSTANCES) && search.depth <= search.instance_depth) {
            search_in_world(&search, sphere);
        }
        const uint entry = stack[--search.depth];
        if (entry & BVH_LEAF) {
            search_primitive(scene, filter, sphere, entry, &search, &found);
        } else {
            search.depth =
                push_near_children(scene, entry, search.center, search.extent, stack, search.depth);
        }
    }
    return found;
}

/* The closest hit of a ray that stays within the sphere; or with `any_hit`, some hit. */
INLINE Hit neighborhood_trace(const KernelScene *scene, Neighborhood neighborhood, const Ray *ray,
                              bool any_hit)
{
    if (neighborhood.count == CROWDED) {
        return any_hit ? trace_shadow(scene, ray) : trace_closest(scene, ray);
    }
    Hit hit = hit_miss(ray->t_max);
    for (uint i = 0; i < neighborhood.count; i++) {
        const Neighbor neighbor = neighborhood.neighbors[i];
        const BvhPrimitive prim = FETCH(scene, bvh_primitives, neighbor.leaf_index);
        const float3 found =
            intersect_triangle(ray->origin, ray->direction,
                               neighbor_corners(scene, &prim, neighbor.object, ray->time));
        const bool is_source =
            prim.primitive == ray->source_primitive && neighbor.object == ray->source_object;
        const bool nearer = found.x < hit.t || (found.x == hit.t && prim.primitive < hit.primitive);
        if (found.x > ray->t_min && nearer && !is_source) {
            hit.t = found.x;
            hit.u = found.y;
            hit.v = found.z;
            hit.primitive = prim.primitive;
            hit.object = neighbor.object;
            hit.flags = prim.flags;
        }
    }
    return hit;
}

#endif

/* Importance sampling of the world's light, by a hierarchical map of its brightness. */
#ifndef CLEAVE_KERNEL_LIGHT_WORLD_H
#define CLEAVE_KERNEL_LIGHT_WORLD_H

#include "kernel/light/sample.h"

/* From the unit square, keeping area. Clarberg 2008, "Fast Equal-Area Mapping of the (Hemi)Sphere
 * using SIMD". */
INLINE float3 square_to_sphere(float2 place)
{
    const float2 p = place * 2.0f - 1.0f;
    const float from_equator = 1.0f - fabs(p.x) - fabs(p.y);
    const float r = 1.0f - fabs(from_equator);
    const float angle = (safe_divide(fabs(p.y) - fabs(p.x), r) + 1.0f) * (PI_F / 4.0f);
    const float ring = r * safe_sqrt(2.0f - r * r);
    return vec3(copysign(fast_cos(angle) * ring, p.x), copysign(fast_sin(angle) * ring, p.y),
                copysign(1.0f - r * r, from_equator));
}

INLINE float2 sphere_to_square(float3 direction)
{
    const float r =
        fast_sqrt(fast_divide(dot(direction.xy, direction.xy), 1.0f + fabs(direction.z)));
    const float v = r * atan2(fabs(direction.y), fabs(direction.x)) * (2.0f / PI_F);
    const bool below = direction.z < 0.0f;
    return vec2(copysign(below ? 1.0f - v : r - v, direction.x),
                copysign(below ? 1.0f - r + v : v, direction.y)) *
               0.5f +
           0.5f;
}

/* The region of space whose guide a point uses. */
INLINE uint world_region(const KernelScene *scene, float3 position)
{
    const uint depth = scene->params->world.region_depth;
    uint node = 1;
#pragma nounroll
    for (uint level = 0; level < depth; level++) {
        const RegionSplit split = scene->region_splits[node];
        node = 2 * node + ((split.axis == 0   ? position.x
                            : split.axis == 1 ? position.y
                                              : position.z) >= split.position);
    }
    return node - (1U << depth);
}

/* Without regions, the map is its own guide. */
INLINE GLOBAL const WorldCell *world_guide(const KernelScene *scene, uint region)
{
    CONSTANT const WorldParams *world = &scene->params->world;
    return scene->world_map + (world->region_depth ? world_guide_index(world->levels, region) : 0);
}

INLINE float sun_share_in(const KernelScene *scene, uint region)
{
    CONSTANT const WorldParams *world = &scene->params->world;
    return world->sun_share > 0.0f && world->region_depth
               ? world_guide(scene, region)[GUIDE_CELLS].share[REGION_SUN_SHARE]
               : world->sun_share;
}

INLINE float map_total(GLOBAL const WorldCell *map)
{
    return map->share[0] + map->share[1] + map->share[2] + map->share[3];
}

/* The share of one square of the grid that is 2^levels wide. */
INLINE float map_share_at(GLOBAL const WorldCell *map, uint levels, uint x, uint y)
{
    return map[world_cell_index(levels - 1, x >> 1, y >> 1)].share[(x & 1) + 2 * (y & 1)];
}

/* A square of one level, and a place within it. */
typedef struct MapDescent {
    uint x, y;
    float u, v;
} MapDescent;

/* Clarberg et al. 2005, "Wavelet Importance Sampling": each level warps the place a little. */
INLINE void map_descend(GLOBAL const WorldCell *map, uint from, uint to, MapDescent *descent)
{
    for (uint level = from; level < to; level++) {
        for (uint row = 0; IS_NATIVE && level + 2 < to && to > GUIDE_LEVELS && row < 4; row++) {
            GLOBAL const WorldCell *grandchildren =
                &map[world_cell_index(level + 2, 4 * descent->x, 4 * descent->y + row)];
            PREFETCH(grandchildren);
            PREFETCH(grandchildren + 3);
        }
        const WorldCell cell = map[world_cell_index(level, descent->x, descent->y)];
        const bool right = choose_second(cell.share[0] + cell.share[2],
                                         cell.share[1] + cell.share[3], &descent->u);
        const float lower = cell.share[0] * (float)!right + cell.share[1] * (float)right;
        const float upper = cell.share[2] * (float)!right + cell.share[3] * (float)right;
        const bool up = choose_second(lower, upper, &descent->v);
        descent->x = 2 * descent->x + right;
        descent->y = 2 * descent->y + up;
    }
}

INLINE float3 map_direction(MapDescent descent, uint levels)
{
    return square_to_sphere(vec2((float)descent.x + descent.u, (float)descent.y + descent.v) *
                            fast_divide(1.0f, 1U << levels));
}

/* The pdf of the map and the sun together, for a direction in square (x, y) of the map. */
INLINE float world_square_pdf(const KernelScene *scene, uint region, float3 direction, uint x,
                              uint y)
{
    CONSTANT const WorldParams *world = &scene->params->world;
    const float sun_share = sun_share_in(scene, region);
    GLOBAL const WorldCell *guide = world_guide(scene, region);
    const uint finer = world->levels - GUIDE_LEVELS;
    const float guided = map_share_at(guide, GUIDE_LEVELS, x >> finer, y >> finer);
    const float plain =
        map_share_at(scene->world_map, GUIDE_LEVELS, x >> finer, y >> finer) * map_total(guide);
    const float share = plain > 0.0f ? map_share_at(scene->world_map, world->levels, x, y) *
                                           fast_divide(guided, plain)
                                     : 0.0f;
    const float pdf =
        share * (float)(1U << (2 * world->levels)) * (INV_PI_F / 4.0f) * (1.0f - sun_share);
    if (sun_share > 0.0f && within_cap(direction, LOAD3(world->sun_direction), world->sun_cap)) {
        return pdf + sun_share * cap_pdf(world->sun_cap);
    }
    return pdf;
}

INLINE float world_light_pdf(const KernelScene *scene, uint region, float3 direction)
{
    const uint side = 1U << scene->params->world.levels;
    const float2 place = sphere_to_square(direction) * (float)side;
    return world_square_pdf(scene, region, direction, min((uint)place.x, side - 1),
                            min((uint)place.y, side - 1));
}

INLINE LightSample world_light_sample(const KernelScene *scene, GLOBAL const LightData *light,
                                      uint region, float2 random)
{
    CONSTANT const WorldParams *world = &scene->params->world;
    const float sun_share = sun_share_in(scene, region);
    MapDescent descent = {0, 0, random.x, random.y};
    if (sun_share > 0.0f && choose_second(1.0f - sun_share, sun_share, &descent.u)) {
        const float3 direction =
            sample_cap(LOAD3(world->sun_direction), world->sun_cap, vec2(descent.u, descent.v));
        /* Rounding may have put it just outside the cap, where the pdf has no part of the sun.
         */
        const float pdf =
            fmax(world_light_pdf(scene, region, direction), sun_share * cap_pdf(world->sun_cap));
        return light_sample_of(direction, LOAD3(light->radiance), RAY_UNLIMITED, pdf);
    }
    map_descend(world_guide(scene, region), 0, GUIDE_LEVELS, &descent);
    map_descend(scene->world_map, GUIDE_LEVELS, world->levels, &descent);
    const float3 direction = map_direction(descent, world->levels);
    return light_sample_of(direction, LOAD3(light->radiance), RAY_UNLIMITED,
                           world_square_pdf(scene, region, direction, descent.x, descent.y));
}

#endif

/* Sampling directions by the world's brightness. */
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

/* The probability of the map's finest cell that holds `place`. */
INLINE float world_map_share(const KernelScene *scene, float2 place)
{
    const uint levels = scene->params->world.levels;
    const uint last = (1U << levels) - 1;
    const uint x = min((uint)(place.x * (float)(last + 1)), last);
    const uint y = min((uint)(place.y * (float)(last + 1)), last);
    return scene->world_map[world_cell_index(levels - 1, x >> 1, y >> 1)]
        .share[(x & 1) + 2 * (y & 1)];
}

/* The density of the map and the sun together. */
INLINE float world_mixture_pdf(const KernelScene *scene, float3 direction, float map_share)
{
    CONSTANT const WorldParams *world = &scene->params->world;
    const float pdf = map_share * (float)(1U << (2 * world->levels)) * (INV_PI_F / 4.0f) *
                      (1.0f - world->sun_share);
    if (world->sun_share > 0.0f &&
        within_cap(direction, LOAD3(world->sun_direction), world->sun_cap)) {
        return pdf + world->sun_share * cap_pdf(world->sun_cap);
    }
    return pdf;
}

INLINE float world_light_pdf(const KernelScene *scene, float3 direction)
{
    return world_mixture_pdf(scene, direction, world_map_share(scene, sphere_to_square(direction)));
}

/* Clarberg et al. 2005, "Wavelet Importance Sampling": each level warps the number a little. */
INLINE LightSample world_light_sample(const KernelScene *scene, GLOBAL const LightData *light,
                                      float2 random)
{
    CONSTANT const WorldParams *world = &scene->params->world;
    float u = random.x;
    float v = random.y;
    float3 direction = splat3(0);
    float share = 1;
    if (world->sun_share > 0.0f && choose_second(1.0f - world->sun_share, world->sun_share, &u)) {
        direction = sample_cap(LOAD3(world->sun_direction), world->sun_cap, vec2(u, v));
        share = world_map_share(scene, sphere_to_square(direction));
    } else {
        uint x = 0;
        uint y = 0;
        for (uint level = 0; level < world->levels; level++) {
            const WorldCell cell = scene->world_map[world_cell_index(level, x, y)];
            const bool right =
                choose_second(cell.share[0] + cell.share[2], cell.share[1] + cell.share[3], &u);
            const float lower = right ? cell.share[1] : cell.share[0];
            const float upper = right ? cell.share[3] : cell.share[2];
            const bool up = choose_second(lower, upper, &v);
            share = up ? upper : lower;
            x = 2 * x + right;
            y = 2 * y + up;
        }
        direction =
            square_to_sphere(vec2((float)x + u, (float)y + v) / (float)(1U << world->levels));
    }
    return light_sample_of(direction, LOAD3(light->radiance), RAY_UNLIMITED,
                           world_mixture_pdf(scene, direction, share));
}

#endif

/* Sorting light into passes: by how the path first scattered, and by the group of its source. */
#ifndef CLEAVE_KERNEL_FILM_LIGHT_PASSES_H
#define CLEAVE_KERNEL_FILM_LIGHT_PASSES_H

#include "kernel/film/sums.h"
#include "kernel/integrator/path.h"

/* Each channel of a route holds two shares of its first scattering: diffuse in the low half, and
 * diffuse plus glossy in the high half. The rest is transmission. */
enum { WHOLE_SHARE = 0xffff };

INLINE uint pack_shares(float diffuse, float glossy, float all)
{
    if (!(all > 0.0f)) { /* Subsurface scattering has no value yet, and counts as diffuse. */
        return WHOLE_SHARE | (uint)WHOLE_SHARE << 16;
    }
    const uint low = (uint)(saturate(diffuse / all) * WHOLE_SHARE + 0.5f);
    const uint high = (uint)(saturate((diffuse + glossy) / all) * WHOLE_SHARE + 0.5f);
    return low | high << 16;
}

/* For a path or its shadow ray that leaves a surface by a BSDF of these values. */
INLINE void route_by_lobes(const KernelScene *scene, Path *path, float3 diffuse, float3 glossy,
                           float3 all)
{
    if (HAS(scene, FEATURE_ROUTES) && path->bounces.total == 0) {
        path->route.red = pack_shares(diffuse.x, glossy.x, all.x);
        path->route.green = pack_shares(diffuse.y, glossy.y, all.y);
        path->route.blue = pack_shares(diffuse.z, glossy.z, all.z);
        path->route.flags |= ROUTE_BY_SURFACE;
    }
}

INLINE float3 route_share(Route route, uint shift)
{
    return vec3(route.red >> shift & WHOLE_SHARE, route.green >> shift & WHOLE_SHARE,
                route.blue >> shift & WHOLE_SHARE);
}

/* Each indirect pass follows its direct one. */
INLINE void film_add_scattered(const KernelScene *scene, const Path *path, float3 light,
                               bool indirect)
{
    if (!(path->route.flags & ROUTE_BY_SURFACE)) {
        film_add_vector(scene, path->pixel, PASS_VOLUME_DIRECT + indirect, light);
        return;
    }
    const float3 part = light * (1.0f / WHOLE_SHARE);
    const float3 low = route_share(path->route, 0);
    const float3 high = route_share(path->route, 16);
    film_add_vector(scene, path->pixel, PASS_DIFFUSE_DIRECT + indirect, part * low);
    film_add_vector(scene, path->pixel, PASS_GLOSSY_DIRECT + indirect, part * (high - low));
    film_add_vector(scene, path->pixel, PASS_TRANSMISSION_DIRECT + indirect,
                    part * ((float)WHOLE_SHARE - high));
}

/* Finite light from the object `source`, or NONE, that has scattered `bounces` times. */
INLINE void film_sort_light(const KernelScene *scene, const Path *path, float3 light, uint source,
                            uint bounces)
{
    if (bounces) {
        film_add_scattered(scene, path, light, bounces > 1);
    } else {
        const bool is_world = source == scene->params->film.world;
        film_add_vector(scene, path->pixel, is_world ? PASS_ENVIRONMENT : PASS_EMISSION, light);
    }
    if (film_has(scene, PASS_LIGHT_GROUPS) && source != NONE) {
        const uint group = scene->objects[source].light_group;
        if (group != NONE) {
            film_add3(film_pass(scene, path->pixel, PASS_LIGHT_GROUPS) + 3 * group, light);
        }
    }
}

#endif

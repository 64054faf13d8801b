/* The light of a shadow caustic: as the receiver samples it, and as the last refraction sees it. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_CAUSTIC_LIGHT_H
#define CLEAVE_KERNEL_INTEGRATOR_CAUSTIC_LIGHT_H

#include "kernel/integrator/caustic_odds.h"
#include "kernel/integrator/manifold.h"
#include "kernel/integrator/surface_light.h"

/* The straight line from which a chain starts. */
typedef struct CausticSeed {
    Ray ray;
    float3 position, normal, geometric_normal; /* The receiver's. */
    uint region;
    uint light;
    float3 radiance; /* Over the pdf. */
    float distance;
    bool is_caustic; /* The light is, and it shines on the receiver's front. */
} CausticSeed;

INLINE CausticSeed caustic_seed(const KernelScene *scene, const Path *path, Hit hit)
{
    ShadePoint point = point_from_hit(scene, &path->ray, hit);
    point.region = world_region(scene, point.position);
    const DirectLight lit = sample_light_for(
        scene, path, &point, receiver_at(scene, point.position, point.normal, true, point.region),
        candidate_random(path_random(scene, path, SET_LIGHT).xyz, 0, 1));
    CausticSeed seed = {spawn_ray(&point, lit.sample.direction, RAY_TRANSMIT),
                        point.position,
                        point.normal,
                        point.geometric_normal,
                        point.region,
                        lit.light,
                        lit.sample.radiance * safe_divide(1.0f, lit.sample.pdf),
                        lit.sample.distance,
                        lit.sample.pdf > 0.0f && !is_zero3(lit.sample.radiance) &&
                            (FETCH(scene, lights, lit.light).flags & LIGHT_CAUSTIC) &&
                            dot(lit.sample.direction, point.normal) >= 0.0f};
    seed.ray.t_max = seed.distance * SHADOW_REACH;
    seed.ray.light_object = seed.is_caustic ? FETCH(scene, lights, seed.light).object : NONE;
    return seed;
}

/* What a chain keeps of its seed's light sample. */
typedef struct ChainSource {
    float3 radiance; /* Over the pdf. */
    uint light;
    uint region; /* The receiver's. */
} ChainSource;

/* That the receiver chooses the light; for a distant one, in Cycles. */
INLINE float chain_odds(const KernelScene *scene, const ChainSource *source, const Chain *chain)
{
    const float3 position = LOAD3(chain->vertices[0].position);
    const float3 normal = LOAD3(chain->vertices[0].normal);
    return light_is_distant(&FETCH(scene, lights, source->light))
               ? cycles_distant_odds(scene, position, normal, source->light)
               : light_probability(scene,
                                   receiver_at(scene, position, normal, true, source->region),
                                   source->light);
}

/* The seed's light as the last refraction sees it. */
typedef struct ChainLight {
    float3 direction;
    float3 radiance; /* Over the pdf by solid angle. */
    float distance;
    float steradians; /* For each unit of the lamp's area; 1 if it is distant. */
} ChainLight;

/* As in Cycles, the pdf is that with which the refraction, and not the receiver, would sample the
 * lamp. Where it could not, as beyond the edge of a narrow spread, the receiver's sample stands. */
INLINE ChainLight chain_light(const KernelScene *scene, const ChainSource *source,
                              const Chain *chain)
{
    GLOBAL const LightData *light = &FETCH(scene, lights, source->light);
    const float3 from = LOAD3(chain->vertices[chain->count].position);
    const float3 span = chain_span(chain, chain->count);
    ChainLight seen = {normalize3(span), source->radiance, length(span), 1.0f / dot(span, span)};
    LightSample sample = {.radiance = source->radiance, .pdf = 1};
    if (light_is_distant(light)) {
        seen.distance = RAY_UNLIMITED;
    } else if (light_is_area(scene, light)) {
        const float3 normal = LOAD3(light->direction);
        const float cosine = fabs(dot(seen.direction, normal));
        seen.steradians *= cosine;
        seen.distance = safe_divide(dot(from - LOAD3(light->position), normal), cosine);
        /* Cycles takes the lamp to be centred on its sample. */
        const float3 beside = LOAD3(light->position) - span;
        if (chain->is_distant || !(area_view(light, beside).height > 0.0f)) {
            return seen;
        }
        sample = area_light_intersect(light, beside, seen.direction);
    } else if ((light->flags & LIGHT_SPHERE) && light->size[0] > 0.0f) {
        sample = point_light_intersect(light, from, seen.direction, true);
        seen.steradians *=
            fabs(dot(seen.direction, chain->end - LOAD3(light->position))) / light->size[0];
    } else {
        sample.radiance = point_radiance(light, seen.direction) * seen.steradians;
        sample.pdf = light->size[0] > 0.0f ? INV_PI_F / square(light->size[0]) : 1.0f;
        sample.pdf = light->flags & LIGHT_BY_AREA ? 4.0f : sample.pdf; /* Cycles normalises it. */
    }
    seen.radiance =
        sample.radiance * safe_divide(1.0f, sample.pdf * chain_odds(scene, source, chain));
    return seen;
}

#endif

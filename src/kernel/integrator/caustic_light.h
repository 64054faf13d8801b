/* The light of a shadow caustic: as the receiver samples it, and as the last refraction sees it. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_CAUSTIC_LIGHT_H
#define CLEAVE_KERNEL_INTEGRATOR_CAUSTIC_LIGHT_H

#include "kernel/integrator/manifold.h"
#include "kernel/integrator/surface_light.h"

/* The straight line from which a chain starts. */
typedef struct CausticSeed {
    ShadePoint point;
    LightReceiver receiver;
    DirectLight lit;
    Ray ray;
    bool is_caustic; /* The light is, and it shines on the receiver's front. */
} CausticSeed;

INLINE CausticSeed caustic_seed(const KernelScene *scene, const Path *path, Hit hit)
{
    CausticSeed seed;
    seed.point = point_from_hit(scene, &path->ray, hit);
    seed.point.region = world_region(scene, seed.point.position);
    seed.receiver =
        receiver_at(scene, seed.point.position, seed.point.normal, true, seed.point.region);
    seed.lit = sample_light_for(scene, path, &seed.point, seed.receiver,
                                candidate_random(path_random(scene, path, SET_LIGHT).xyz, 0, 1));
    const LightSample sample = seed.lit.sample;
    seed.ray = spawn_ray(&seed.point, sample.direction, RAY_TRANSMIT);
    seed.ray.t_max = sample.distance * SHADOW_REACH;
    seed.is_caustic = sample.pdf > 0.0f && !is_zero3(sample.radiance) &&
                      (FETCH(scene, lights, seed.lit.light).flags & LIGHT_CAUSTIC) &&
                      dot(sample.direction, seed.point.normal) >= 0.0f;
    return seed;
}

/* The seed's light as the last refraction sees it. */
typedef struct ChainLight {
    float3 direction;
    float3 radiance; /* Over the pdf by solid angle. */
    float distance;
    float steradians; /* For each unit of the lamp's area; 1 if it is distant. */
} ChainLight;

/* Cycles divides a distant light's caustic once too often by its odds of choosing that light, so
 * other lights brighten it. This estimates those odds. They are the mean of the light's share of an
 * upper bound on all light and of a lower one, which is 0 for the world and for several lamps. */
INLINE float cycles_distant_odds(const KernelScene *scene, const CausticSeed *seed)
{
    const LightReceiver receiver =
        receiver_at(scene, seed->point.position, seed->point.normal, false, seed->point.region);
    const uint count = scene->params->lights.count;
    const uint world = distant_light_count(scene) - 1;
    if (count == 1) {
        return 1;
    }
    float own = 0, suns = 0, distant = 0;
#pragma nounroll
    for (uint light = 0; light <= world; light++) {
        const float share = light_probability(scene, receiver, light);
        own += light == seed->lit.light ? share : 0.0f;
        suns += light < world ? share : 0.0f;
        distant += share;
    }
    const uint lamps = count - world - (scene->params->world.levels != 0);
    const float lower_bound = suns + (lamps == 1 ? 1.0f - distant : 0.0f);
    return 0.5f * (own + (lower_bound > 0.0f ? (seed->lit.light < world ? own / lower_bound : 0.0f)
                                             : 0.5f));
}

/* As in Cycles, the pdf is that with which the refraction, and not the receiver, would sample the
 * lamp. Where it could not, as beyond the edge of a narrow spread, the receiver's sample stands. */
INLINE ChainLight chain_light(const KernelScene *scene, const CausticSeed *seed, const Chain *chain)
{
    GLOBAL const LightData *light = &FETCH(scene, lights, seed->lit.light);
    const float3 from = LOAD3(chain->vertices[chain->count].position);
    const float3 span = chain_span(chain, chain->vertices, chain->count);
    ChainLight seen = {normalize3(span), splat3(0), length(span), 1.0f / dot(span, span)};
    LightSample sample = seed->lit.sample;
    bool needs_choice = true; /* The pdf is to be multiplied by that of choosing the light. */
    if (light_is_distant(light)) {
        seen.distance = RAY_UNLIMITED;
        sample.pdf *= cycles_distant_odds(scene, seed);
        needs_choice = false;
    } else if (light_is_area(scene, light)) {
        const float3 normal = LOAD3(light->direction);
        const float cosine = fabs(dot(seen.direction, normal));
        seen.steradians *= cosine;
        seen.distance = safe_divide(dot(from - LOAD3(light->position), normal), cosine);
        /* Cycles takes the lamp to be centred on its sample. */
        const float3 beside = LOAD3(light->position) - span;
        needs_choice = !chain->is_distant && area_view(light, beside).height > 0.0f;
        sample = needs_choice ? area_light_intersect(light, beside, seen.direction) : sample;
    } else if ((light->flags & LIGHT_SPHERE) && light->size[0] > 0.0f) {
        sample = point_light_intersect(light, from, seen.direction, true);
        seen.steradians *=
            fabs(dot(seen.direction, chain->end - LOAD3(light->position))) / light->size[0];
    } else {
        sample.radiance = point_radiance(light, seen.direction) * seen.steradians;
        sample.pdf = light->size[0] > 0.0f ? INV_PI_F / square(light->size[0]) : 1.0f;
    }
    if (needs_choice) {
        sample.pdf *= light_probability(scene, seed->receiver, seed->lit.light);
    }
    seen.radiance = sample.radiance * safe_divide(1.0f, sample.pdf);
    return seen;
}

#endif

/* A random walk under the surface. Chiang, Kutz and Burley 2016, "Practical and Controllable
 * Subsurface Scattering for Production Path Tracing".
 *
 * One channel steers the whole walk, and the weight divides by the density of the whole walk over
 * all three, which keeps it bounded however much the radii differ. Some flights are drawn towards
 * the entry, or towards a far side that is near: Meng, Hanika and Dachsbacher 2016, "Improving the
 * Dwivedi Sampling Scheme". */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_WALK_H
#define CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_WALK_H

#include "kernel/closure/phase.h"
#include "kernel/integrator/subsurface_medium.h"
#include "kernel/state/path.h"

/* Both limits are Cycles', and both show in the picture. */
enum { MAX_WALK_STEPS = 256, ANISOTROPIC_WALK_STEPS = 10 };

typedef struct RandomWalk {
    SubsurfaceMedium medium;
    float3 pull;      /* The guided flights' strength: 1 over the diffusion length in free paths. */
    float3 pull_norm; /* log((1 + pull) / (1 - pull)) */
    float3 weight;
    float3 importance; /* The path's throughput, scaled to a largest part of 1. */
    float3 odds;       /* That each channel is the one that steers, given the walk so far. */
    float3 steering;   /* 1 in the channel that is, else 0. */
    float3 outwards;
    float depth, thickness; /* Along -outwards, from the entry. */
    float flight;           /* The length drawn for the current ray. */
    float phase;            /* Of the current ray's direction. */
    uint flights;
} RandomWalk;

/* d'Eon and Krivanek 2020, "Zero-Variance Theory for Efficient Subsurface Scattering". */
INLINE void random_walk_set_medium(RandomWalk *walk, SubsurfaceMedium medium)
{
    const float3 a = clamp(medium.albedo, 0.4f, 0.9999f);
    walk->medium = medium;
    walk->pull = sqrt(1.0f - fast_exp3(log(a) * (2.44294f - a * 0.0215813f + 0.578637f / a)));
    walk->pull_norm = log((1.0f + walk->pull) / (1.0f - walk->pull));
}

/* The guide assumes isotropic scattering. */
INLINE float guided_share(const RandomWalk *walk)
{
    return 0.5f * square(square(1.0f - fabs(walk->medium.anisotropy)));
}

/* For each channel, the chance that a guided flight heads for the far side. */
INLINE float3 far_side_chance(const RandomWalk *walk)
{
    const float further = walk->thickness - 2.0f * clamp(walk->depth, 0.0f, walk->thickness);
    const float3 lengths = fmin(walk->medium.extinction * walk->pull * further, splat3(60));
    return fast_divide3(splat3(1), 1.0f + fast_exp3(lengths));
}

INLINE float free_flight(const RandomWalk *walk, float stretch, float random)
{
    return fast_divide(-fast_log(1.0f - random),
                       dot(walk->medium.extinction, walk->steering) * stretch);
}

/* `ray` comes with the entry's origin and direction. The first ray also looks for a far side. */
INLINE RandomWalk random_walk_begin(const Path *path, Ray *ray, float2 random)
{
    const SubsurfaceEntry *interior = &path->interior;
    SubsurfaceMedium medium = subsurface_medium(interior->method, interior->albedo,
                                                interior->radius, interior->anisotropy);
    /* The walk supplies the colour. As in Cycles, a dark medium is a paler one, dimmed. */
    const float3 paler = fmax(medium.albedo, splat3(0.2f));
    const float3 weight = safe_divide3(medium.albedo / paler, interior->albedo);
    medium.albedo = paler;
    const float3 wanted = fabs(path->throughput) + 1e-30f;
    const float3 odds = wanted / sum3(wanted);
    const bool red = random.x < odds.x;
    const bool green = !red && random.x < odds.x + odds.y;
    RandomWalk walk = {.weight = weight,
                       .importance = wanted * fast_divide(1.0f, max3(wanted)),
                       .odds = odds,
                       .steering = vec3(red, green, !red && !green),
                       .outwards = unpack_normal(path->normal),
                       .thickness = RAY_UNLIMITED,
                       .phase = 1.0f};
    random_walk_set_medium(&walk, medium);
    walk.flight = free_flight(&walk, 1.0f, random.y);
    ray->t_max = fmin(fmax(walk.flight, 10.0f / min3(medium.extinction)), RAY_UNLIMITED);
    return walk;
}

/* For each channel, the density of the current ray's direction and of its reaching `t`, where it
 * either scatters or leaves; without the factor of extinction that scattering brings. */
INLINE float3 flight_density(const RandomWalk *walk, float rise, float t, bool leaves)
{
    const float3 optical = walk->medium.extinction * -t;
    const float3 plain = fast_exp3(optical) * walk->phase;
    if (walk->flights == 0) {
        return plain;
    }
    const float3 up = 1.0f - walk->pull * rise;
    const float3 down = 1.0f + walk->pull * rise;
    float3 near_side = fast_exp3(optical * up);
    float3 far_side = fast_exp3(optical * down);
    if (leaves) {
        near_side = fast_divide3(near_side, up);
        far_side = fast_divide3(far_side, down);
    }
    const float3 guided = mix(near_side, far_side, far_side_chance(walk)) *
                          fast_divide3(walk->pull, walk->pull_norm * TWO_PI_F);
    return mix(plain, guided, guided_share(walk));
}

/* Draws the next ray, from the end of the last. */
INLINE void random_walk_scatter(RandomWalk *walk, Ray *ray, uint *random)
{
    const float strategy = random_next_float(random);
    const float polar = random_next_float(random);
    const float g = walk->medium.anisotropy;
    const float share = guided_share(walk);
    float3 axis = ray->direction;
    float haversine = henyey_greenstein_sample(g, polar);
    float stretch = 1.0f;
    if (strategy < share) {
        const float pull = dot(walk->pull, walk->steering);
        const bool far = strategy < share * dot(far_side_chance(walk), walk->steering);
        axis = walk->outwards * (far ? -1.0f : 1.0f);
        stretch = (1.0f + pull) * fast_exp(-polar * dot(walk->pull_norm, walk->steering));
        haversine = saturate(0.5f - fast_divide(1.0f - stretch, 2.0f * pull));
    }
    const float3 direction = direction_from_haversine(axis, haversine, random_next_float(random));
    walk->phase = henyey_greenstein(g, haversine_between(ray->direction, direction));
    ray->origin += ray->direction * walk->flight;
    walk->flight = free_flight(walk, stretch, random_next_float(random));
    ray->direction = direction;
    ray->t_max = walk->flight;
    ray->source_primitive = ray->source_object = NONE;
}

enum { WALK_CONTINUES, WALK_EXITS, WALK_ABSORBED };

/* Takes in what the ray hit. */
INLINE uint random_walk_step(RandomWalk *walk, Ray *ray, Hit hit, uint *random)
{
    const bool leaves = hit.primitive != NONE && hit.t <= walk->flight;
    const float t = leaves ? hit.t : walk->flight;
    const float rise = dot(ray->direction, walk->outwards);
    const SubsurfaceMedium *medium = &walk->medium;
    float3 value = fast_exp3(medium->extinction * -t) * walk->phase;
    float3 odds = walk->odds * flight_density(walk, rise, t, leaves);
    if (!leaves) {
        value *= medium->extinction * medium->albedo;
        odds *= medium->extinction;
    }
    if (!(sum3(odds) > 1e-36f)) {
        return WALK_ABSORBED;
    }
    const float scale = fast_divide(1.0f, sum3(odds));
    walk->weight *= value * scale;
    walk->odds = odds * scale;
    if (leaves) {
        return WALK_EXITS;
    }
    if (walk->flights == 0 && hit.primitive != NONE) {
        walk->thickness = fmax(-rise * hit.t, 0.0f);
    }
    walk->depth -= rise * t;
    const float survival = fmin(max3(walk->weight * walk->importance) * 20.0f, 1.0f);
    if (++walk->flights == MAX_WALK_STEPS || !(random_next_float(random) < survival)) {
        return WALK_ABSORBED;
    }
    walk->weight *= fast_divide(1.0f, survival);
    if (walk->flights == ANISOTROPIC_WALK_STEPS && medium->anisotropy != 0.0f) {
        random_walk_set_medium(walk, similar_isotropic_medium(*medium));
    }
    random_walk_scatter(walk, ray, random);
    return WALK_CONTINUES;
}

#endif

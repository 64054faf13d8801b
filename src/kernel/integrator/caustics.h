/* Shadow caustics. Where casters stand between a receiver and its sample of a caustic light, the
 * straight line is bent until it refracts through them, and brings the light that way. Hanika et
 * al. 2015, "Manifold Next Event Estimation".
 *
 * This runs before the receiver is shaded, on the very light sample that the surface stage will
 * draw. If it finds no connection, that stage traces the straight shadow ray as usual. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_CAUSTICS_H
#define CLEAVE_KERNEL_INTEGRATOR_CAUSTICS_H

#include "kernel/integrator/caustic_light.h"
#include "kernel/integrator/caustic_shade.h"
#include "kernel/integrator/manifold_walk.h"

/* A focus is infinitely bright. Cycles caps the receiver's solid angle for each unit of a lamp's
 * area, or for each steradian of a distant light. */
#define MAX_CAUSTIC_GEOMETRY_TERM 2.0f

/* An area lamp whose spread has a smaller tangent is a beam, which has one direction. */
#define MAX_BEAM_SPREAD 1.01e-3f

/* A search goes through these in order, unless it fails. It takes two turns, each of rays and then
 * of shaders, so that a program holds one copy of the traversal and one of the interpreter. */
enum {
    SEARCH_SEEDED,
    SEARCH_SEEKING, /* Its rays put a vertex on each caster along the seed. */
    SEARCH_FOUND,
    SEARCH_WALKING,
    SEARCH_CHECKING, /* Its rays look for what stands between the vertices. */
    SEARCH_CLEAR,
    SEARCH_CONNECTED,
    SEARCH_FAILED
};

typedef struct CausticSearch {
    ManifoldWalk walk; /* Its `ray`, `vertex` and `hits` serve every phase. */
    ChainSource source;
    float3 weight; /* What the refractions let through. */
    uint phase;
} CausticSearch;

/* All that most receivers need. The split kernel asks it first, to keep its queue short. */
INLINE bool light_is_behind_caster(const KernelScene *scene, Path *path, Hit hit)
{
    const CausticSeed seed = caustic_seed(scene, path, hit);
    if (!seed.is_caustic) {
        return false;
    }
    Ray ray = ray_copy(&seed.ray);
    for (uint hits = 0; hits < MAX_CHAIN_HITS; hits++) {
        const Hit next = trace_closest(scene, &ray);
        if (next.primitive == NONE) {
            break;
        }
        if (is_caustics_caster(scene, next.object)) {
            return true;
        }
        ray_skip_hit(&ray, next);
    }
    path->caustics &= ~(uint)CAUSTICS_KEEP_SHARP;
    return false;
}

INLINE void search_begin(const KernelScene *scene, const Path *path, Hit hit, CausticSearch *search)
{
    const CausticSeed seed = caustic_seed(scene, path, hit);
    search->phase = seed.is_caustic ? SEARCH_SEEDED : SEARCH_FAILED;
    if (!seed.is_caustic) {
        return;
    }
    GLOBAL const LightData *light = &FETCH(scene, lights, seed.light);
    const ManifoldVertex receiver = {.position = stored3(seed.ray.origin),
                                     .normal = stored3(seed.normal),
                                     .geometric_normal = stored3(seed.geometric_normal),
                                     .place = mesh_place(hit)};
    Chain *chain = &search->walk.chain;
    chain->vertices[0] = receiver;
    chain->is_distant =
        light_is_distant(light) || (light_is_area(scene, light) && light->falloff[0] > 0.0f &&
                                    light->falloff[0] < MAX_BEAM_SPREAD);
    chain->end =
        chain->is_distant ? seed.ray.direction : seed.position + seed.ray.direction * seed.distance;
    chain->count = search->walk.hits = 0;
    chain->time = seed.ray.time;
    search->walk.ray = ray_copy(&seed.ray);
    search->source = (ChainSource){seed.radiance, seed.light, seed.region};
}

/* This and the next give the phase that follows. A caster must be a smooth mesh. */
INLINE uint search_seek(const KernelScene *scene, ManifoldWalk *walk, Hit hit)
{
    Chain *chain = &walk->chain;
    if (hit.primitive == NONE) {
        return SEARCH_FOUND;
    }
    if (is_caustics_caster(scene, hit.object)) {
        if (chain->count == MAX_REFRACTIONS || hit_kind(scene, hit) != PRIMITIVE_TRIANGLE ||
            !(FETCH(scene, primitives, hit.primitive).material & MATERIAL_SMOOTH)) {
            return SEARCH_FAILED;
        }
        chain->vertices[++chain->count] = manifold_vertex(scene, mesh_place(hit), chain->time);
    }
    ray_skip_hit(&walk->ray, hit);
    return ++walk->hits < MAX_CHAIN_HITS ? SEARCH_SEEKING : SEARCH_FOUND;
}

INLINE uint search_check(const KernelScene *scene, ManifoldWalk *walk, uint light, Hit hit)
{
    const Chain *chain = &walk->chain;
    if (walk->vertex && hit.primitive != NONE) {
        return SEARCH_FAILED;
    }
    if (walk->vertex == chain->count) {
        return SEARCH_CLEAR;
    }
    const uint next = ++walk->vertex;
    walk->ray = chain_ray(chain, next - 1, LOAD3(chain->vertices[next].position));
    walk->ray.t_max = walk->ray.t_max * SHADOW_REACH - MIN_MANIFOLD_SPAN;
    walk->ray.light_object = FETCH(scene, lights, light).object;
    return SEARCH_CHECKING;
}

/* Goes on with the closest hit of `walk.ray`, or with any at the start of a turn. True if that is
 * another ray to trace; else it is time for search_shade. */
INLINE bool search_resume(const KernelScene *scene, CausticSearch *search, Hit hit)
{
    ManifoldWalk *walk = &search->walk;
    uint phase = search->phase;
    if (phase <= SEARCH_SEEKING) {
        phase = phase == SEARCH_SEEDED ? SEARCH_SEEKING : search_seek(scene, walk, hit);
    } else if (phase == SEARCH_WALKING && !walk_resume(scene, walk, hit)) {
        phase = walk->is_solved ? SEARCH_CHECKING : SEARCH_FAILED;
    }
    if (phase == SEARCH_CHECKING) {
        phase = search_check(scene, walk, search->source.light, hit);
    }
    search->phase = phase;
    return phase == SEARCH_SEEKING || phase == SEARCH_WALKING || phase == SEARCH_CHECKING;
}

INLINE bool has_bounces_for(const KernelScene *scene, const Path *path, uint refractions)
{
    CONSTANT const IntegratorParams *limits = &scene->params->integrator;
    const Bounces last = bounces_at_refraction(path->bounces, refractions - 1);
    return last.total < limits->max_bounce && last.diffuse < limits->max_diffuse_bounce &&
           last.transmission < limits->max_transmission_bounce;
}

/* Ends a turn. True if another follows. */
INLINE bool search_shade(const KernelScene *scene, Path *path, CausticSearch *search)
{
    if (search->phase == SEARCH_FAILED) {
        return false;
    }
    Chain *chain = &search->walk.chain;
    const bool is_solved = search->phase == SEARCH_CLEAR;
    const float3 weight = chain_shade(scene, path, chain, is_solved);
    if (is_zero3(weight) || is_solved) {
        search->weight = weight;
        search->phase = is_zero3(weight) ? SEARCH_FAILED : SEARCH_CONNECTED;
        return false;
    }
    const bool can_walk = chain->count && has_bounces_for(scene, path, chain->count);
    path->caustics &= ~(uint)CAUSTICS_KEEP_SHARP;
    path->caustics |= can_walk ? CAUSTICS_KEEP_SHARP : 0;
    search->phase = can_walk ? SEARCH_WALKING : SEARCH_FAILED;
    walk_begin(&search->walk);
    return can_walk;
}

/* What a search brings once it is over. */
INLINE CausticConnection search_result(const KernelScene *scene, const Path *path,
                                       const CausticSearch *search)
{
    if (search->phase != SEARCH_CONNECTED) {
        return no_caustic_connection();
    }
    const Chain *chain = &search->walk.chain;
    const ChainLight light = chain_light(scene, &search->source, chain);
    const float3 first = chain_span(chain, 0);
    const float3 direction = normalize3(first);
    const float gain = search->walk.step.spread *
                       fabs(dot(direction, LOAD3(chain->vertices[1].normal))) / dot(first, first);
    const ShadePoint last = chain_point(scene, chain, chain->count);
    const CausticConnection made = {
        direction,
        light.radiance * search->weight *
            fmin(gain, safe_divide(MAX_CAUSTIC_GEOMETRY_TERM, light.steradians)),
        chain->count, search->source.light,
        shadow_from(scene, path, &last, light.direction, light.distance, splat3(0)).ray};
    return made;
}

/* A whole search. It adds the rays that it traces to `*rays`. */
INLINE CausticConnection connect_through_casters(const KernelScene *scene, Path *path, Hit hit,
                                                 uint *rays)
{
    CausticSearch search;
    search_begin(scene, path, hit, &search);
    do {
        for (; search_resume(scene, &search, hit); ++*rays) {
            const Ray ray = ray_copy(&search.walk.ray);
            hit = trace_closest(scene, &ray);
        }
    } while (search_shade(scene, path, &search));
    return search_result(scene, path, &search);
}

NOINLINE CausticConnection find_connection(const KernelScene *scene, Path *path, Hit hit)
{
    uint rays = 0;
    return connect_through_casters(scene, path, hit, &rays);
}

/* For any hit. */
INLINE CausticConnection integrate_caustics(const KernelScene *scene, Path *path, Hit hit)
{
    if (!may_receive_caustics(scene, path->ray.flags, hit)) {
        return no_caustic_connection();
    }
    /* Copies, so that the caller's can stay in registers. */
    Path path_copy = *path;
    const KernelScene scene_copy = *scene;
    const CausticConnection made =
        find_connection(IS_NATIVE ? scene : &scene_copy, &path_copy, hit);
    path->caustics = path_copy.caustics;
    return made;
}

#endif

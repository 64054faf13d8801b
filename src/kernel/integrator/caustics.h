/* Shadow caustics. Where casters stand between a receiver and its sample of a caustic light, the
 * straight line is bent until it refracts through them, and brings the light that way. Hanika et
 * al. 2015, "Manifold Next Event Estimation".
 *
 * This runs before the receiver is shaded, on the very light sample that the surface stage will
 * draw. If it finds no connection, that stage traces the straight shadow ray as usual. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_CAUSTICS_H
#define CLEAVE_KERNEL_INTEGRATOR_CAUSTICS_H

#include "kernel/integrator/caustic_light.h"

/* A focus is infinitely bright. Cycles caps the receiver's solid angle for each unit of a lamp's
 * area, or for each steradian of a distant light. */
#define MAX_CAUSTIC_GEOMETRY_TERM 2.0f

/* An area lamp whose spread has a smaller tangent is a beam, which has one direction. */
#define MAX_BEAM_SPREAD 1.01e-3f

/* The next hit of a seed's ray on a caster, or a miss. `*hits` counts those on any object. */
INLINE Hit next_caster(const KernelScene *scene, Ray *ray, uint *hits)
{
    while (*hits < MAX_CHAIN_HITS) {
        const Hit hit = trace_closest(scene, ray);
        if (hit.primitive == NONE) {
            break;
        }
        ++*hits;
        ray_skip_hit(ray, hit);
        if (is_caustics_caster(scene, hit.object)) {
            return hit;
        }
    }
    return hit_miss(ray->t_max);
}

/* The first of the two steps, which is all that most receivers need. */
INLINE bool light_is_behind_caster(const KernelScene *scene, Path *path, Hit hit)
{
    CausticSeed seed = caustic_seed(scene, path, hit);
    if (!seed.is_caustic) {
        return false;
    }
    uint hits = 0;
    const bool is_behind = next_caster(scene, &seed.ray, &hits).primitive != NONE;
    path->caustics &= is_behind ? ~0U : ~(uint)CAUSTICS_KEEP_SHARP;
    return is_behind;
}

/* Runs a caster's shader, as for a diffuse ray, and gives its first refracting lobe. Without one,
 * the kind is 0. A chain knows only smooth normals, so one stands for the geometric normal too. */
NOINLINE Lobe refracting_lobe(const KernelScene *scene, ShadePoint point)
{
    Lobe lobes[MAX_LOBES];
    Closures closures = closures_empty(lobes, MAX_LOBES);
    if (dot(point.normal, point.wo) < 0.0f) {
        point.normal = -point.normal;
        point.backfacing = !point.backfacing;
    }
    point.geometric_normal = point.normal;
    point.ray_flags = RAY_DIFFUSE;
    if (scene->shaders[point.shader].flags & SHADER_HAS_SURFACE) {
        shader_run_surface(scene, &point, 0, &closures);
    }
    Lobe found = {.kind = 0};
    for (uint i = closures.count; i-- > 0;) {
        if (is_microfacet(scene, lobes[i].kind) && (lobes[i].kind & LOBE_REFRACTS)) {
            found = lobes[i];
        }
    }
    return found;
}

/* In Cycles' shadow caustics glass is always GGX, and only the Refraction BSDF can be Beckmann. */
INLINE bool refracts_by_beckmann(const KernelScene *scene, uint kind)
{
    return is_beckmann(scene, kind) && !(kind & LOBE_DIELECTRIC);
}

/* Draws a microfacet by its projected area. */
INLINE Refraction sample_refraction(const KernelScene *scene, const Lobe *lobe,
                                    const ShadePoint *point, float2 random)
{
    const Microfacet *microfacet = &lobe->as.microfacet;
    const float slope_squared =
        square(microfacet->alpha_x) * (refracts_by_beckmann(scene, lobe->kind)
                                           ? -fast_log(1.0f - random.x)
                                           : fast_divide(random.x, 1.0f - random.x));
    const float angle = TWO_PI_F * (random.y - 0.5f);
    const bool from_behind = point->backfacing != (dot(point->normal, point->wo) < 0.0f);
    const Refraction refraction = {vec2(fast_cos(angle), fast_sin(angle)) *
                                       safe_sqrt(fast_divide(slope_squared, 1.0f + slope_squared)),
                                   from_behind ? 1.0f / microfacet->eta : microfacet->eta};
    return refraction;
}

/* Puts a vertex on each caster along the seed. False if one is not a smooth mesh that refracts, or
 * if there are too many. */
INLINE bool chain_begin(const KernelScene *scene, const Path *path, const CausticSeed *seed,
                        Chain *chain)
{
    const LightSample sample = seed->lit.sample;
    GLOBAL const LightData *light = &FETCH(scene, lights, seed->lit.light);
    const ManifoldVertex receiver = {.position = stored3(seed->ray.origin),
                                     .geometric_normal = stored3(seed->point.geometric_normal),
                                     .primitive = seed->point.primitive,
                                     .object = seed->point.object};
    chain->vertices[0] = receiver;
    chain->is_distant =
        light_is_distant(light) || (light_is_area(scene, light) && light->falloff[0] > 0.0f &&
                                    light->falloff[0] < MAX_BEAM_SPREAD);
    chain->end = chain->is_distant ? sample.direction
                                   : seed->point.position + sample.direction * sample.distance;
    chain->count = chain->rays = 0;
    chain->projection_start = 0;
    chain->time = path->ray.time;
    const float2 random = path_random(scene, path, SET_SCATTER).xy;
    Ray ray = ray_copy(&seed->ray);
    for (Hit hit; (hit = next_caster(scene, &ray, &chain->rays)).primitive != NONE;) {
        ShadePoint point = point_from_hit(scene, &ray, hit);
        if (chain->count == MAX_REFRACTIONS || point.kind != PRIMITIVE_TRIANGLE || !point.smooth) {
            return false;
        }
        point_set_path(scene, path, &point);
        const Lobe lobe = refracting_lobe(scene, point);
        if (!lobe.kind) {
            return false;
        }
        chain->refractions[chain->count++] = sample_refraction(scene, &lobe, &point, random);
        chain->vertices[chain->count] = manifold_vertex(scene, hit, chain->time);
    }
    return true;
}

INLINE bool has_bounces_for(const KernelScene *scene, const Path *path, uint refractions)
{
    CONSTANT const IntegratorParams *limits = &scene->params->integrator;
    const Bounces last = bounces_at_refraction(path->bounces, refractions - 1);
    return last.total < limits->max_bounce && last.diffuse < limits->max_diffuse_bounce &&
           last.transmission < limits->max_transmission_bounce;
}

/* A refraction's BSDF, as a density of half vectors, over that of sample_refraction. As in Cycles,
 * light that microfacets scatter more than once is not made up for. */
INLINE float3 refraction_weight(const KernelScene *scene, const Lobe *lobe, float3 wo, float3 wi)
{
    const Microfacet *microfacet = &lobe->as.microfacet;
    const uint kind = enabled_lobe_kind(scene, lobe->kind);
    const float3 normal = LOAD3(lobe->normal);
    const float3 wm = normalize_or(wo + wi * microfacet->eta, normal);
    const float cos_om = fabs(dot(wo, wm));
    const float cos_o = fabs(dot(wo, normal));
    const float cos_i = fabs(dot(wi, normal));
    const float spread_o = square(microfacet->alpha_x) * (1.0f - square(cos_o));
    const float spread_i = square(microfacet->alpha_x) * (1.0f - square(cos_i));
    const float smith =
        refracts_by_beckmann(scene, kind)
            ? beckmann_smith_term(spread_o, cos_o) * cos_i +
                  beckmann_smith_term(spread_i, cos_i) * cos_o
            : ggx_smith_term(spread_o, cos_o) * cos_i + ggx_smith_term(spread_i, cos_i) * cos_o;
    const float single = kind & LOBE_MULTISCATTER
                             ? single_scatter_albedo(scene, kind, microfacet, cos_o).seen
                             : 1.0f;
    return LOAD3(lobe->weight) * microfacet_fresnel(scene, kind, microfacet, cos_om).refracted *
           safe_divide(2.0f * single * cos_i * cos_om, smith * square(dot(wm, normal)));
}

/* What a solved chain brings; no connection if anything stands between its vertices. */
INLINE CausticConnection chain_connect(const KernelScene *scene, const Path *path,
                                       const CausticSeed *seed, Chain *chain, float spread)
{
    const ChainLight light = chain_light(scene, seed, chain);
    const float3 first = chain_span(chain, chain->vertices, 0);
    CausticConnection made = {
        .direction = normalize3(first), .refractions = chain->count, .light = seed->lit.light};
    const float gain =
        spread * fabs(dot(made.direction, LOAD3(chain->vertices[1].normal))) / dot(first, first);
    made.radiance =
        light.radiance * fmin(gain, safe_divide(MAX_CAUSTIC_GEOMETRY_TERM, light.steradians));
    ShadePoint point = seed->point;
    for (uint i = 1; i <= chain->count; i++) {
        const ManifoldVertex *vertex = &chain->vertices[i];
        Ray ray = chain_ray(chain, i - 1, LOAD3(vertex->position));
        const Hit hit = {.t = ray.t_max,
                         .u = vertex->u,
                         .v = vertex->v,
                         .primitive = vertex->primitive,
                         .object = vertex->object};
        ray.t_max = ray.t_max * SHADOW_REACH - MIN_MANIFOLD_SPAN;
        chain->rays++;
        if (trace_closest(scene, &ray).primitive != NONE) {
            return no_caustic_connection();
        }
        point = point_from_hit(scene, &ray, hit);
        point_set_path(scene, path, &point);
        point.bounces = bounces_at_refraction(path->bounces, i - 1);
        const Lobe lobe = refracting_lobe(scene, point);
        const float3 wi = normalize3(chain_span(chain, chain->vertices, i));
        made.radiance *= lobe.kind ? refraction_weight(scene, &lobe, point.wo, wi) : splat3(0);
    }
    made.shadow = shadow_from(scene, path, &point, light.direction, light.distance, splat3(0)).ray;
    return made;
}

/* The second step. `*rays` is how many it has traced. */
INLINE CausticConnection connect_through_casters(const KernelScene *scene, Path *path, Hit hit,
                                                 uint *rays)
{
    const CausticSeed seed = caustic_seed(scene, path, hit);
    CausticConnection made = no_caustic_connection();
    Chain chain;
    chain.rays = 0;
    if (seed.is_caustic && chain_begin(scene, path, &seed, &chain)) {
        const bool can_walk = chain.count && has_bounces_for(scene, path, chain.count);
        path->caustics &= ~(uint)CAUSTICS_KEEP_SHARP;
        path->caustics |= can_walk ? CAUSTICS_KEEP_SHARP : 0;
        const float spread = can_walk ? chain_solve(scene, &chain) : 0.0f;
        if (spread > 0.0f) {
            made = chain_connect(scene, path, &seed, &chain, spread);
        }
    }
    *rays = chain.rays;
    return made;
}

NOINLINE CausticConnection find_connection(const KernelScene *scene, Path *path, Hit hit)
{
    uint rays = 0;
    return connect_through_casters(scene, path, hit, &rays);
}

/* All at once. The second step serves for both, as there is no queue to keep short. */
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

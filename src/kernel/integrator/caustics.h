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
INLINE Hit next_caster(const KernelScene *scene, Ray *ray, uint *stack, uint *hits)
{
    while (*hits < MAX_CHAIN_HITS) {
        const Hit hit = trace_on(scene, ray, stack);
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
    const CausticSeed seed = caustic_seed(scene, path, hit);
    if (!seed.is_caustic) {
        return false;
    }
    uint stack[TRAVERSAL_WORDS];
    uint hits = 0;
    Ray ray = ray_copy(&seed.ray);
    const bool is_behind = next_caster(scene, &ray, stack, &hits).primitive != NONE;
    path->caustics &= is_behind ? ~0U : ~(uint)CAUSTICS_KEEP_SHARP;
    return is_behind;
}

/* Runs a caster's shader, as for a diffuse ray, and gives the refracting lobe that comes first in
 * its graph, which is built last. Without one, the kind is 0. A chain knows only smooth normals, so
 * one stands for the geometric normal too. */
INLINE Lobe refracting_lobe(const KernelScene *scene, ShadePoint point)
{
    Lobe lobes[MAX_LOBES];
    Closures closures = closures_empty(lobes, MAX_LOBES);
    if (dot(point.normal, point.wo) < 0.0f) {
        point.normal = -point.normal;
        point.backfacing = !point.backfacing;
    }
    point.geometric_normal = point.normal;
    point.ray_flags = RAY_DIFFUSE | POINT_IN_CAUSTIC;
    if (scene->shaders[point.shader].flags & SHADER_HAS_SURFACE) {
        shader_run_surface(scene, &point, 0, &closures);
    }
    Lobe found = {.kind = 0};
    for (uint i = 0; i < closures.count; i++) {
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

INLINE bool is_smooth_triangle(const KernelScene *scene, Hit hit)
{
    return hit_kind(scene, hit) == PRIMITIVE_TRIANGLE &&
           (FETCH(scene, primitives, hit.primitive).material & MATERIAL_SMOOTH);
}

/* Puts a vertex on each caster along the seed. False if one is not a smooth mesh, or if there are
 * too many. */
INLINE bool chain_begin(const KernelScene *scene, const CausticSeed *seed, Chain *chain)
{
    GLOBAL const LightData *light = &FETCH(scene, lights, seed->light);
    const ManifoldVertex receiver = {
        .position = stored3(seed->ray.origin),
        .geometric_normal = stored3(seed->geometric_normal),
        .place = {.primitive = seed->ray.source_primitive, .object = seed->ray.source_object}};
    chain->vertices[0] = receiver;
    chain->is_distant =
        light_is_distant(light) || (light_is_area(scene, light) && light->falloff[0] > 0.0f &&
                                    light->falloff[0] < MAX_BEAM_SPREAD);
    chain->end = chain->is_distant ? seed->ray.direction
                                   : seed->position + seed->ray.direction * seed->distance;
    chain->count = 0;
    chain->projection_start = 0;
    chain->time = seed->ray.time;
    Ray ray = ray_copy(&seed->ray);
    for (;;) {
        const Hit hit = next_caster(scene, &ray, chain->stack, &chain->rays);
        if (hit.primitive == NONE) {
            chain->has_neighbours = chain->rays > chain->count;
            return true;
        }
        if (chain->count == MAX_REFRACTIONS || !is_smooth_triangle(scene, hit)) {
            return false;
        }
        chain->vertices[++chain->count] = manifold_vertex(scene, mesh_place(hit), chain->time);
    }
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

/* A vertex as the one before it sees it. */
INLINE ShadePoint chain_point(const KernelScene *scene, const Chain *chain, uint vertex)
{
    const Ray ray = chain_ray(chain, vertex - 1, LOAD3(chain->vertices[vertex].position));
    const MeshPlace at = chain->vertices[vertex].place;
    const Hit hit = {
        .t = ray.t_max, .u = at.u, .v = at.v, .primitive = at.primitive, .object = at.object};
    return point_from_hit(scene, &ray, hit);
}

/* Runs the shader at each vertex, and gives 0 if one does not refract. Before the walk that draws
 * the chain's refractions. After it, it gives the light that they let through. */
INLINE float3 chain_shade(const KernelScene *scene, const Path *path, Chain *chain, bool is_solved)
{
    float3 weight = splat3(1);
#pragma nounroll
    for (uint i = 1; i <= chain->count; i++) {
        ShadePoint point = chain_point(scene, chain, i);
        point_set_path(scene, path, &point);
        if (is_solved) {
            point.bounces = bounces_at_refraction(path->bounces, i - 1);
            point.footprint = 0; /* As in Cycles, so that bumps dim no caustic. */
        }
        const Lobe lobe = refracting_lobe(scene, point);
        if (!lobe.kind) {
            return splat3(0);
        }
        if (is_solved) {
            weight *= refraction_weight(scene, &lobe, point.wo, normalize3(chain_span(chain, i)));
        } else {
            chain->refractions[i - 1] =
                sample_refraction(scene, &lobe, &point, path_random(scene, path, SET_SCATTER).xy);
        }
    }
    return weight;
}

/* Whether nothing that shadows the light stands between the vertices. */
INLINE bool chain_is_clear(const KernelScene *scene, Chain *chain, uint light)
{
#pragma nounroll
    for (uint i = 0; i < chain->count; i++) {
        Ray ray = chain_ray(chain, i, LOAD3(chain->vertices[i + 1].position));
        ray.t_max = ray.t_max * SHADOW_REACH - MIN_MANIFOLD_SPAN;
        ray.light_object = FETCH(scene, lights, light).object;
        chain->rays++;
        if (trace_on(scene, &ray, chain->stack).primitive != NONE) {
            return false;
        }
    }
    return true;
}

/* What a solved chain brings, if its refractions let `weight` through. */
INLINE CausticConnection chain_connect(const KernelScene *scene, const Path *path,
                                       ChainSource source, const Chain *chain, float spread,
                                       float3 weight)
{
    const ChainLight light = chain_light(scene, source, chain);
    const float3 first = chain_span(chain, 0);
    const float3 direction = normalize3(first);
    const float gain =
        spread * fabs(dot(direction, LOAD3(chain->vertices[1].normal))) / dot(first, first);
    const ShadePoint last = chain_point(scene, chain, chain->count);
    const CausticConnection made = {
        direction,
        light.radiance * weight *
            fmin(gain, safe_divide(MAX_CAUSTIC_GEOMETRY_TERM, light.steradians)),
        chain->count, source.light,
        shadow_from(scene, path, &last, light.direction, light.distance, splat3(0)).ray};
    return made;
}

/* Walks a chain that has been begun. Its two shadings are turns of a loop, so that a program holds
 * one copy of the interpreter. */
INLINE CausticConnection chain_walk(const KernelScene *scene, Path *path, ChainSource source,
                                    Chain *chain)
{
    float spread = 0;
    float3 weight;
#pragma nounroll
    while (!is_zero3(weight = chain_shade(scene, path, chain, spread > 0.0f)) && spread == 0.0f) {
        const bool can_walk = has_bounces_for(scene, path, chain->count);
        path->caustics &= ~(uint)CAUSTICS_KEEP_SHARP;
        path->caustics |= can_walk ? CAUSTICS_KEEP_SHARP : 0;
        spread = can_walk ? chain_solve(scene, chain) : 0.0f;
        if (!(spread > 0.0f) || !chain_is_clear(scene, chain, source.light)) {
            return no_caustic_connection();
        }
    }
    return spread > 0.0f ? chain_connect(scene, path, source, chain, spread, weight)
                         : no_caustic_connection();
}

/* The second step. `*rays` is how many it has traced. */
INLINE CausticConnection connect_through_casters(const KernelScene *scene, Path *path, Hit hit,
                                                 uint *rays)
{
    const CausticSeed seed = caustic_seed(scene, path, hit);
    uint stack[TRAVERSAL_WORDS];
    Chain chain;
    chain.rays = 0;
    chain.stack = stack;
    const bool has_begun = seed.is_caustic && chain_begin(scene, &seed, &chain);
    if (has_begun && !chain.count) {
        path->caustics &= ~(uint)CAUSTICS_KEEP_SHARP;
    }
    const CausticConnection made = has_begun && chain.count
                                       ? chain_walk(scene, path, chain_source(scene, &seed), &chain)
                                       : no_caustic_connection();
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

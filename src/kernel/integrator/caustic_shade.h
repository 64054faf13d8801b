/* How the casters' materials bend a shadow caustic, and what they let through. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_CAUSTIC_SHADE_H
#define CLEAVE_KERNEL_INTEGRATOR_CAUSTIC_SHADE_H

#include "kernel/integrator/manifold.h"
#include "kernel/integrator/surface_shade.h"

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

#endif

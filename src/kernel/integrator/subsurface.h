/* The two ends of subsurface scattering, which are parts of the surface stage. A path that enters
 * has PATH_SUBSURFACE and an empty ray. In place of tracing that ray, subsurface_exit.h finds the
 * hit where the path comes out, and that hit is shaded as a white diffuse surface. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_H
#define CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_H

#include "kernel/closure/build_diffuse.h"
#include "kernel/closure/fresnel.h"
#include "kernel/closure/ndf.h"
#include "kernel/state/path.h"

/* A rough refraction that loses nothing. Half of the light enters skin diffusely. */
INLINE float3 entry_direction(const Lobe *lobe, float3 wo, float3 random)
{
    const Subsurface *subsurface = &lobe->as.subsurface;
    const Frame frame = frame_around(LOAD3(lobe->normal));
    if (subsurface->method == SUBSURFACE_RANDOM_WALK_SKIN && random.z < 0.5f) {
        return -frame_to_world(frame, warp_cosine_hemisphere(random.xy));
    }
    if (dot(wo, frame.z) <= 0.0f) {
        return wo;
    }
    const float2 alpha = vec2(subsurface->alpha, subsurface->alpha);
    const float3 facet = ggx_sample_vndf(alpha, frame_to_local(frame, wo), 1.0f, random.xy);
    return normalize3(refract(wo, frame_to_world(frame, facet), subsurface->eta));
}

/* The lobe's weight must be in the throughput already. Returns false if the path is over. */
INLINE bool subsurface_enter(Path *path, const ShadePoint *point, const Lobe *lobe, float3 random)
{
    const Subsurface *subsurface = &lobe->as.subsurface;
    const SubsurfaceEntry interior = {LOAD3(subsurface->radius), LOAD3(subsurface->albedo),
                                      subsurface->anisotropy, subsurface->method,
                                      point->backfacing};
    float3 direction = -point->geometric_normal;
    if (interior.method != SUBSURFACE_BURLEY) {
        direction = entry_direction(lobe, point->wo, random);
    }
    path->interior = interior;
    path->ray =
        spawn_ray(point, direction, (path->ray.flags & ~(uint)RAY_CAMERA) | PATH_SUBSURFACE);
    path->ray.t_max = -1.0f;
    path->normal = pack_normal(point->normal.x, point->normal.y, point->normal.z);
    path->width = point->footprint;
    return dot(direction, point->geometric_normal) < 0.0f && ++path->step < STEP_LIMIT;
}

/* Replaces what the shader made at the exit, if it ran, keeping only its subsurface normal. */
INLINE void subsurface_exit_closures(const ShadePoint *point, Closures *closures)
{
    float3 normal = splat3(0);
#pragma nounroll
    for (uint i = 0; i < closures->count; i++) {
        const Lobe *lobe = lobe_at(&closures->store, i);
        normal += LOAD3(lobe->normal) *
                  (lobe_type(lobe->kind) == LOBE_SUBSURFACE ? lobe->sample_weight : 0.0f);
    }
    *closures = closures_in(closures->store, 1);
    add_lambert(closures, point, LOBE_REFLECTS, splat3(1), normalize_or(normal, point->normal));
}

#endif

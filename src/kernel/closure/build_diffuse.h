/* Builders of the lobes that have no microfacets. See build.h for what the arguments mean. */
#ifndef CLEAVE_KERNEL_CLOSURE_BUILD_DIFFUSE_H
#define CLEAVE_KERNEL_CLOSURE_BUILD_DIFFUSE_H

#include "kernel/closure/closures.h"
#include "kernel/closure/diffuse.h"
#include "kernel/closure/shading_normal.h"
#include "kernel/closure/tables.h"

/* With caustics off, a ray that left a diffuse lobe finds no glossy ones. */
INLINE bool reflective_caustics_allowed(const KernelScene *scene, const ShadePoint *point)
{
    return scene->params->integrator.caustics_reflective || !(point->ray_flags & RAY_DIFFUSE);
}

INLINE bool refractive_caustics_allowed(const KernelScene *scene, const ShadePoint *point)
{
    return scene->params->integrator.caustics_refractive || !(point->ray_flags & RAY_DIFFUSE);
}

INLINE void closure_add_transparent(Closures *closures, float3 weight)
{
    if (fabs(average3(weight)) >= WEIGHT_CUTOFF) {
        closures->transparency += weight;
    }
}

/* `side` is LOBE_REFLECTS or LOBE_FLIPPED. */
MAYBE_INLINE void add_lambert(Closures *closures, const ShadePoint *point, uint side, float3 weight,
                              float3 normal)
{
    if (closures->capacity == 0) {
        return;
    }
    const float sample_weight = average3(weight);
    if (side == LOBE_REFLECTS && closures->lambert != NONE && sample_weight >= WEIGHT_CUTOFF) {
        Lobe *match = lobe_at(&closures->store, closures->lambert);
        if (equal3(LOAD3(match->normal), normal)) {
            closures_merge(closures, match, weight);
            lobe_save(&closures->store, closures->lambert, false);
            return;
        }
    }
    if (closures_accept(closures, weight)) {
        closures->lambert = side == LOBE_REFLECTS ? closures->count : closures->lambert;
        closures_append(closures, point, LOBE_LAMBERT | LOBE_NON_DELTA | LOBE_DIFFUSE | side,
                        weight, sample_weight, normal);
        lobe_save(&closures->store, closures->count - 1, false);
    }
}

/* `color` tints the light that a rough surface scatters more than once. */
MAYBE_INLINE void add_diffuse(const KernelScene *scene, Closures *closures, const ShadePoint *point,
                              uint side, float3 weight, float3 color, float3 normal,
                              float roughness)
{
    if (!HAS(scene, FEATURE_ROUGH_DIFFUSE) || !(roughness >= 1e-5f)) {
        add_lambert(closures, point, side, weight, normal);
    } else if (closures_accept(closures, weight)) {
        Lobe *lobe =
            closures_append(closures, point, LOBE_OREN_NAYAR | LOBE_NON_DELTA | LOBE_DIFFUSE | side,
                            weight, average3(weight), normal);
        lobe->as.oren_nayar =
            oren_nayar_of(clamp(color, 0.0f, 1.0f), saturate(roughness), dot(normal, point->wo));
    }
}

INLINE void closure_add_diffuse(const KernelScene *scene, Closures *closures,
                                const ShadePoint *point, float weight, float3 color, float3 normal,
                                float roughness)
{
    add_diffuse(scene, closures, point, LOBE_REFLECTS, nonnegative3(color * weight), color,
                normalize_or(normal, point->normal), roughness);
}

INLINE void closure_add_translucent(const KernelScene *scene, Closures *closures,
                                    const ShadePoint *point, float weight, float3 color,
                                    float3 normal)
{
    add_lambert(closures, point, LOBE_FLIPPED, nonnegative3(color * weight),
                valid_reflection_normal(scene, point, normalize_or(normal, point->normal)));
}

/* Returns the fibres' albedo, whether or not there was room for them. */
INLINE float add_microfiber(const KernelScene *scene, Closures *closures, const ShadePoint *point,
                            float3 weight, float3 normal, float roughness)
{
    const AlbedoTables scales = scene_tables(scene) + TABLE_SHEEN;
    const AlbedoTables leans = scales + FINE_CELLS;
    const float cosine = dot(normal, point->wo);
    const float row = fmax(roughness, 1e-3f);
    const float scale = table_2d(scales, FINE_GRID, cosine, row);
    const float albedo = table_2d(leans + FINE_CELLS, FINE_GRID, cosine, row);
    if (scale >= 1e-5f && closures_accept(closures, weight * albedo)) {
        Lobe *lobe = closures_append(closures, point,
                                     LOBE_SHEEN | LOBE_NON_DELTA | LOBE_DIFFUSE | LOBE_REFLECTS,
                                     weight * albedo, average3(weight) * albedo, normal);
        const Sheen sheen = {stored3(orthonormalize(point->wo, normal)), scale,
                             table_2d(leans, FINE_GRID, cosine, row)};
        lobe->as.sheen = sheen;
    }
    return albedo;
}

INLINE void closure_add_sheen(const KernelScene *scene, Closures *closures, const ShadePoint *point,
                              float weight, float3 color, float3 normal, float roughness,
                              uint distribution)
{
    const float3 tinted = nonnegative3(color * weight);
    if (!closures_accept(closures, tinted)) {
        return;
    }
    const float3 axis = normalize_or(normal, point->normal);
    if (distribution == SHEEN_MICROFIBER) {
        add_microfiber(scene, closures, point, tinted, axis, roughness);
    } else {
        Lobe *lobe = closures_append(closures, point, LOBE_VELVET | LOBE_NON_DELTA | LOBE_REFLECTS,
                                     tinted, average3(tinted), axis);
        lobe->as.velvet_sigma = clamp(roughness, 0.01f, 1.0f);
    }
}

INLINE void closure_add_toon(const KernelScene *scene, Closures *closures, const ShadePoint *point,
                             float weight, float3 color, float3 normal, float size, float smooth,
                             bool glossy)
{
    const float3 tinted = nonnegative3(color * weight);
    if (closures_accept(closures, tinted) &&
        (!glossy || reflective_caustics_allowed(scene, point))) {
        const uint kind = LOBE_TOON | LOBE_NON_DELTA | LOBE_REFLECTS | (glossy ? 0 : LOBE_DIFFUSE);
        Lobe *lobe = closures_append(closures, point, kind, tinted, average3(tinted),
                                     normalize_or(normal, point->normal));
        lobe->as.toon.size = clamp(size, 1e-5f, 1.0f) * (0.5f * PI_F);
        lobe->as.toon.smooth = saturate(smooth) * (0.5f * PI_F);
    }
}

/* A zero direction keeps the ray's. Shadow rays do not go through. */
INLINE void closure_add_ray_portal(Closures *closures, const ShadePoint *point, float weight,
                                   float3 color, float3 position, float3 direction)
{
    const float3 tinted = color * weight;
    if (closures_accept(closures, tinted)) {
        Lobe *lobe = closures_append(closures, point, LOBE_RAY_PORTAL, tinted, average3(tinted),
                                     point->normal);
        lobe->as.portal.position = stored3(position);
        lobe->as.portal.direction = stored3(normalize_or(direction, -point->wo));
    }
}

#endif

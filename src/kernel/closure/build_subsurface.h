/* The builder of subsurface lobes. See build.h for what the arguments mean. */
#ifndef CLEAVE_KERNEL_CLOSURE_BUILD_SUBSURFACE_H
#define CLEAVE_KERNEL_CLOSURE_BUILD_SUBSURFACE_H

#include "kernel/closure/build_diffuse.h"

typedef struct SubsurfaceInputs {
    uint method;
    float3 color;
    float3 normal;
    float3 radius; /* Times the scale. */
    float ior, roughness, anisotropy;
} SubsurfaceInputs;

/* The dipole's transport coefficient over its extinction, for a surface of this albedo. Jensen and
 * Buhler 2002, "A Rapid Hierarchical Rendering Technique for Translucent Materials". */
NOINLINE float dipole_transport(float albedo, float eta)
{
    if (albedo >= 0.995f) {
        return fast_sqrt(3e-6f);
    }
    const float inner = -1.44f / (eta * eta) + 0.71f / eta + 0.668f + 0.0636f * eta;
    const float boundary = (4.0f / 3.0f) * (1.0f + inner) / (1.0f - inner);
    float reduced = 0.5f;
    float step = 0.25f;
    for (int i = 0; i < 11; i++) {
        const float s = fast_sqrt(3.0f * (1.0f - reduced));
        const float seen = 0.5f * reduced * fast_exp(-s) * (1.0f + fast_exp(-boundary * s));
        reduced += seen < albedo ? step : -step;
        step *= 0.5f;
    }
    return fast_sqrt(3.0f * (1.0f - reduced));
}

/* Each method reads the user's radius in its own way. */
INLINE float3 subsurface_radius_scale(uint method, float3 albedo, float eta)
{
    if (method == SUBSURFACE_RANDOM_WALK_SKIN) {
        return vec3(dipole_transport(albedo.x, eta), dipole_transport(albedo.y, eta),
                    dipole_transport(albedo.z, eta));
    }
    return splat3(method == SUBSURFACE_RANDOM_WALK ? 1.0f : 0.25f * INV_PI_F);
}

/* `in->roughness` is taken as alpha. */
INLINE void add_subsurface(const KernelScene *scene, Closures *closures, const ShadePoint *point,
                           float3 weight, const SubsurfaceInputs *in)
{
    if (!closures_accept(closures, weight)) {
        return;
    }
    const float3 normal =
        valid_reflection_normal(scene, point, normalize_or(in->normal, point->normal));
    /* A channel with no radius is diffuse. So is Burley's profile once the path has been diffuse,
     * where it would add only noise. */
    float3 deep = vec3(in->radius.x >= 1e-8f, in->radius.y >= 1e-8f, in->radius.z >= 1e-8f);
    if (in->method == SUBSURFACE_BURLEY && (point->ray_flags & PATH_DIFFUSE_ANCESTOR)) {
        deep = splat3(0);
    }
    if (closures_accept(closures, weight * deep)) {
        const float eta = clamp(in->ior, 1.01f, 3.8f);
        const Subsurface subsurface = {
            stored3(nonnegative3(in->radius) * deep *
                    subsurface_radius_scale(in->method, in->color, eta)),
            in->method,
            stored3(in->color),
            clamp(in->anisotropy, -0.99f, in->method == SUBSURFACE_RANDOM_WALK ? 0.99f : 0.9f),
            eta,
            in->method == SUBSURFACE_RANDOM_WALK_SKIN ? 1.0f : saturate(in->roughness)};
        /* Each channel adds noise of its own, and so earns the lobe more samples. */
        Lobe *lobe = closures_append(closures, point, LOBE_SUBSURFACE | LOBE_DIFFUSE, weight * deep,
                                     average3(weight * deep) * sum3(deep), normal);
        lobe->as.subsurface = subsurface;
    }
    add_lambert(closures, point, LOBE_REFLECTS, weight * (1.0f - deep), normal);
}

INLINE void closure_add_subsurface(const KernelScene *scene, Closures *closures,
                                   const ShadePoint *point, float weight,
                                   const SubsurfaceInputs *in)
{
    add_subsurface(scene, closures, point, nonnegative3(in->color * weight), in);
}

#endif

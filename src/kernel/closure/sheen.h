/* Two models of cloth. */
#ifndef CLEAVE_KERNEL_CLOSURE_SHEEN_H
#define CLEAVE_KERNEL_CLOSURE_SHEEN_H

#include "kernel/closure/lobe.h"

/* Zeltner, Burley and Chiang 2022, "Practical Multiple-Scattering Sheen Using Linearly Transformed
 * Cosines". The lobe is its own density; its albedo is in its weight. */
INLINE LobeValue sheen_evaluate(const Lobe *lobe, float3 direction)
{
    const Sheen *sheen = &lobe->as.sheen;
    const Frame frame = frame_with_tangent(LOAD3(lobe->normal), LOAD3(sheen->tangent));
    const float3 in_frame = frame_to_local(frame, direction);
    const float3 source = vec3(sheen->scale * in_frame.x + sheen->lean * in_frame.z,
                               sheen->scale * in_frame.y, in_frame.z);
    const float density = fmax(in_frame.z, 0.0f) * INV_PI_F *
                          square(fast_divide(sheen->scale, length_squared(source)));
    return lobe_value(splat3(density), density);
}

/* Maps a cosine-weighted direction about +Z to the lobe. */
INLINE float3 sheen_direction(const Lobe *lobe, float3 source)
{
    const Sheen *sheen = &lobe->as.sheen;
    const Frame frame = frame_with_tangent(LOAD3(lobe->normal), LOAD3(sheen->tangent));
    return frame_to_world(
        frame, unit(vec3(source.x - sheen->lean * source.z, source.y, sheen->scale * source.z)));
}

/* The velvet of Ashikhmin, Premoze and Shirley 2000, "A Microfacet-based BRDF Generator", with
 * V-groove masking. It is sampled uniformly. */
INLINE LobeValue velvet_evaluate(const Lobe *lobe, float3 view, float3 direction)
{
    const float3 normal = LOAD3(lobe->normal);
    const float cos_view = dot(normal, view);
    const float cos_light = dot(normal, direction);
    if (cos_view <= 1e-5f || cos_light <= 0.0f) {
        return no_lobe_value();
    }
    const float3 facet = unit(view + direction);
    const float cosine = dot(normal, facet);
    const float sine2 = fmax(1.0f - cosine * cosine, 1e-6f);
    const float width = square(lobe->as.velvet_sigma) * sine2;
    const float density =
        fast_divide(fast_exp(-fast_divide(cosine * cosine, width)), PI_F * width * sine2);
    const float masking =
        fast_divide(2.0f * cosine * fmin(cos_view, cos_light), fmax(dot(view, facet), 1e-5f));
    return lobe_value(splat3(fast_divide(density * fmin(masking, 1.0f), 4.0f * cos_view)),
                      1.0f / TWO_PI_F);
}

#endif

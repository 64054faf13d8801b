/* The two sheen BSDFs for cloth: microfibre and velvet. */
#ifndef CLEAVE_KERNEL_CLOSURE_SHEEN_H
#define CLEAVE_KERNEL_CLOSURE_SHEEN_H

#include "kernel/closure/lobe.h"

/* Zeltner, Burley and Chiang 2022, "Practical Multiple-Scattering Sheen Using Linearly Transformed
 * Cosines". The lobe is its own pdf; its albedo is in its weight. */
INLINE LobeValue sheen_evaluate(const Lobe *lobe, float3 wi)
{
    const Sheen *sheen = &lobe->as.sheen;
    const Frame frame = frame_with_tangent(LOAD3(lobe->normal), LOAD3(sheen->tangent));
    const float3 in_frame = frame_to_local(frame, wi);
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
    return frame_to_world(frame, normalize3(vec3(source.x - sheen->lean * source.z, source.y,
                                                 sheen->scale * source.z)));
}

/* The velvet of Ashikhmin, Premoze and Shirley 2000, "A Microfacet-based BRDF Generator", with
 * V-groove masking. It is sampled uniformly. */
INLINE LobeValue velvet_evaluate(const Lobe *lobe, float3 wo, float3 wi)
{
    const float3 normal = LOAD3(lobe->normal);
    const float cos_o = dot(normal, wo);
    const float cos_i = dot(normal, wi);
    if (cos_o <= 1e-5f || cos_i <= 0.0f) {
        return no_lobe_value();
    }
    const float3 wm = normalize3(wo + wi);
    const float cosine = dot(normal, wm);
    const float sine2 = fmax(1.0f - cosine * cosine, 1e-6f);
    const float width = square(lobe->as.velvet_sigma) * sine2;
    const float density =
        fast_divide(fast_exp(-fast_divide(cosine * cosine, width)), PI_F * width * sine2);
    const float masking = fast_divide(2.0f * cosine * fmin(cos_o, cos_i), fmax(dot(wo, wm), 1e-5f));
    return lobe_value(splat3(fast_divide(density * fmin(masking, 1.0f), 4.0f * cos_o)),
                      1.0f / TWO_PI_F);
}

#endif

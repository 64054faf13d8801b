/* The Toon BSDF: a cone of even light with a soft rim, about the normal or the mirror direction. */
#ifndef CLEAVE_KERNEL_CLOSURE_TOON_H
#define CLEAVE_KERNEL_CLOSURE_TOON_H

#include "kernel/closure/lobe.h"

INLINE float3 toon_axis(const Lobe *lobe, float3 wo)
{
    return lobe->kind & LOBE_DIFFUSE ? LOAD3(lobe->normal) : reflect(wo, LOAD3(lobe->normal));
}

/* One less the cosine of the cone's half angle. */
INLINE float toon_height(const Lobe *lobe)
{
    return 2.0f * square(sin(0.5f * fmin(lobe->as.toon.size + lobe->as.toon.smooth, 0.5f * PI_F)));
}

NOINLINE LobeValue toon_evaluate(const Lobe *lobe, float3 wo, float3 wi)
{
    const Toon *toon = &lobe->as.toon;
    const float3 normal = LOAD3(lobe->normal);
    const float chord2 = length_squared(wi - toon_axis(lobe, wo));
    const float height = toon_height(lobe);
    if (0.5f * chord2 > height || dot(normal, wi) <= 0.0f ||
        (!(lobe->kind & LOBE_DIFFUSE) && dot(normal, wo) <= 0.0f)) {
        return no_lobe_value();
    }
    const float past = 2.0f * asin(0.5f * fast_sqrt(chord2)) - toon->size;
    const float level = toon->smooth > 0.0f ? saturate(1.0f - past / toon->smooth) : 1.0f;
    const float pdf = fast_divide(1.0f, TWO_PI_F * height);
    return lobe_value(splat3(level * pdf), pdf);
}

#endif

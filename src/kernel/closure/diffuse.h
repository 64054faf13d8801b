/* Lambert's lobe, and rough diffuse reflection that keeps its energy.
 * Portsmouth, Kutz and Hill 2025, "EON: A Practical Energy-Preserving Rough Diffuse BRDF". */
#ifndef CLEAVE_KERNEL_CLOSURE_DIFFUSE_H
#define CLEAVE_KERNEL_CLOSURE_DIFFUSE_H

#include "kernel/closure/lobe.h"

/* The gain that roughness gives single scattering: at the horizon, and on average. */
#define EON_GRAZING_GAIN (0.5f - 2.0f / (3.0f * PI_F))
#define EON_MEAN_GAIN (2.0f / 3.0f - 28.0f / (15.0f * PI_F))

INLINE LobeValue lambert_evaluate(float3 normal, float3 wi)
{
    const float pdf = fmax(dot(normal, wi), 0.0f) * INV_PI_F;
    return lobe_value(splat3(pdf), pdf);
}

INLINE float eon_normaliser(float roughness)
{
    return fast_divide(1.0f, 1.0f + EON_GRAZING_GAIN * roughness);
}

/* The albedo that single scattering lacks, over roughness x normaliser; the paper's fit. */
INLINE float eon_loss(float cosine)
{
    const float m = 1.0f - cosine;
    const float gain =
        m * (0.0571085289f + m * (0.491881867f + m * (-0.332181442f + m * 0.0714429953f)));
    return fmax(EON_GRAZING_GAIN - gain, 0.0f);
}

INLINE OrenNayar oren_nayar_of(float3 color, float roughness, float cos_o)
{
    const float scale = roughness * eon_normaliser(roughness);
    const float mean_loss = scale * (EON_GRAZING_GAIN - EON_MEAN_GAIN);
    const float3 albedo =
        fast_divide3(color * color * (1.0f - mean_loss), 1.0f - color * mean_loss);
    const float view_factor =
        scale * eon_loss(saturate(cos_o)) * (1.0f / (EON_GRAZING_GAIN - EON_MEAN_GAIN));
    const OrenNayar lobe = {stored3(albedo * view_factor), roughness};
    return lobe;
}

INLINE LobeValue oren_nayar_evaluate(const Lobe *lobe, float3 wo, float3 wi)
{
    const float3 normal = LOAD3(lobe->normal);
    const float roughness = lobe->as.oren_nayar.roughness;
    const float cos_i = fmax(dot(normal, wi), 0.0f);
    const float cos_o = fmax(dot(normal, wo), 0.0f);
    const float s = dot(wo, wi) - cos_i * cos_o;
    const float back = s > 0.0f ? fast_divide(s, fmax(fmax(cos_i, cos_o), 1e-12f)) : s;
    const float single = fmax(1.0f + roughness * back, 0.0f) * eon_normaliser(roughness);
    const float3 multiple = LOAD3(lobe->as.oren_nayar.multiple) * eon_loss(cos_i);
    const float pdf = cos_i * INV_PI_F;
    return lobe_value((multiple + single) * pdf, pdf);
}

#endif

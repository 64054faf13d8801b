/* The builder of a volume's scattering lobes. */
#ifndef CLEAVE_KERNEL_CLOSURE_BUILD_PHASE_H
#define CLEAVE_KERNEL_CLOSURE_BUILD_PHASE_H

#include "kernel/closure/closures.h"

typedef struct PhaseInputs {
    uint model;             /* PHASE_ */
    float anisotropy;       /* Henyey-Greenstein and Draine. */
    float alpha;            /* Draine. */
    float ior, backscatter; /* Fournier-Forand. */
    float diameter;         /* Mie, in micrometres. */
} PhaseInputs;

/* Thin media matter when they are large, so no weight is too small. Equal lobes are merged. */
MAYBE_INLINE void add_phase(Closures *closures, const ShadePoint *point, uint type, float3 weight,
                            Phase phase)
{
    const float sample_weight = average3(weight);
    if (!(sample_weight > 1e-30f)) {
        return;
    }
    for (uint i = 0; i < closures->count; i++) {
        Lobe *match = lobe_at(&closures->store, i);
        if (lobe_type(match->kind) == type && match->as.phase.g == phase.g &&
            match->as.phase.alpha == phase.alpha && match->as.phase.stretch == phase.stretch &&
            match->as.phase.power == phase.power) {
            closures_merge(closures, match, weight);
            return;
        }
    }
    if (closures->count < closures->capacity) {
        Lobe *lobe = closures_append(closures, point, type | LOBE_NON_DELTA | LOBE_REFRACTS, weight,
                                     sample_weight, point->normal);
        lobe->as.phase = phase;
    }
}

INLINE Phase draine_phase(float g, float alpha)
{
    const Phase phase = {clamp(g, -0.999f, 0.999f), fmax(alpha, 0.0f), 0.0f, 0.0f};
    return phase;
}

/* The power is the one that sends the fraction `backscatter` backwards. */
NOINLINE Phase fournier_forand_phase(float ior, float backscatter)
{
    const float stretch = 4.0f / (3.0f * square(fmax(ior, 1.001f) - 1.0f));
    const float twice = 2.0f * clamp(fabs(backscatter), 1e-6f, 0.499f);
    const float e = 0.5f * stretch - 1.0f;
    const Phase phase = {0.0f, 0.0f, stretch,
                         fabs(e) > 1e-6f ? log1p(twice * e) / log1p(e) : twice};
    return phase;
}

/* Water droplets as a mix of two lobes: the Henyey-Greenstein g, Draine's g and alpha, and Draine's
 * weight. Jendersie and d'Eon 2023, "An Approximate Mie Scattering Function for Fog and Cloud
 * Rendering", and its supplement. */
NOINLINE float4 mie_fit(float d)
{
    if (d <= 0.1f) {
        return vec4(13.8f * d * d, 1.1456f * d * sin(9.29044f * d), 250.0f,
                    0.252977f - 312.983f * pow(d, 4.3f));
    }
    const float l = log(d);
    if (d < 1.5f) {
        const float inner = cos((l - 0.238604f) * (l + 1.00667f) / (0.507522f - 0.15677f * l));
        return vec4(0.862f - 0.143f * l * l,
                    0.379685f * cos(1.19692f * inner + 1.37932f * l + 0.0625835f) + 0.344213f,
                    250.0f, 0.146209f * cos(3.38707f * l + 2.11193f) + 0.316072f + 0.0778917f * l);
    }
    if (d < 5.0f) {
        return vec4(0.0604931f * log(l) + 0.940256f,
                    0.500411f - 0.081287f / (tan(l) - 2.0f * l + 1.27551f), 7.30354f * l + 6.31675f,
                    0.026914f * (l - cos(5.68947f * (log(l) - 0.0292149f))) + 0.3764f);
    }
    return exp(vec4(-0.0990567f / (d - 1.67154f), -2.20679f / (d + 3.91029f) - 0.428934f,
                    3.62489f - 8.29288f / (d + 5.52825f),
                    -0.599085f / (d - 0.641583f) - 0.665888f));
}

/* `scattering` is the coefficient. The caller adds it to the extinction. */
MAYBE_INLINE void closure_add_phase(Closures *closures, const ShadePoint *point, float3 scattering,
                                    const PhaseInputs *in)
{
    if (closures->capacity == 0) {
        return;
    }
    float3 weight = nonnegative3(scattering);
    uint type = LOBE_DRAINE;
    Phase phase = draine_phase(in->anisotropy, in->model == PHASE_DRAINE ? in->alpha : 0.0f);
    if (in->model == PHASE_RAYLEIGH) {
        phase = draine_phase(0.0f, 1.0f);
    } else if (in->model == PHASE_FOURNIER_FORAND) {
        type = LOBE_FOURNIER_FORAND;
        phase = fournier_forand_phase(in->ior, in->backscatter);
    } else if (in->model == PHASE_MIE) {
        const float4 fit = mie_fit(fmax(in->diameter, 0.0f));
        add_phase(closures, point, type, weight * (1.0f - fit.w), draine_phase(fit.x, 0.0f));
        weight *= fit.w;
        phase = draine_phase(fit.y, fit.z);
    }
    add_phase(closures, point, type, weight, phase);
}

#endif

/* The closure nodes of volumes. Coefficients are for a unit of length. */
#ifndef CLEAVE_KERNEL_SHADER_VOLUME_NODES_H
#define CLEAVE_KERNEL_SHADER_VOLUME_NODES_H

#include "kernel/closure/build.h"
#include "kernel/shader/machine.h"

REPEATED void add_medium(const Machine *m, Closures *to, float3 scattering, float3 absorption,
                         const PhaseInputs *phase)
{
    closure_add_phase(to, &m->point, scattering, phase);
    to->extinction += scattering + absorption;
}

/* Two nodes have these sockets. */
#define GET_PHASE(m, op)                                                               \
    {                                                                                  \
        (op)->phase, get(m, (op)->anisotropy), get(m, (op)->alpha), get(m, (op)->IOR), \
            get(m, (op)->backscatter), get(m, (op)->diameter)                          \
    }

REPEATED void run_absorption_volume(const Machine *m, GLOBAL const AbsorptionVolumeOp *op,
                                    Closures *to, float weight)
{
    to->extinction += (1.0f - get3(m, op->color)) * (weight * fmax(get(m, op->density), 0.0f));
}

REPEATED void run_scatter_volume(const Machine *m, GLOBAL const ScatterVolumeOp *op, Closures *to,
                                 float weight)
{
    const PhaseInputs phase = GET_PHASE(m, op);
    add_medium(m, to, get3(m, op->color) * (weight * fmax(get(m, op->density), 0.0f)), splat3(0),
               &phase);
}

REPEATED void run_volume_coefficients(const Machine *m, GLOBAL const VolumeCoefficientsOp *op,
                                      Closures *to, float weight)
{
    const PhaseInputs phase = GET_PHASE(m, op);
    add_medium(m, to, get3(m, op->scatter_coeffs) * weight, get3(m, op->absorption_coeffs) * weight,
               &phase);
    to->emission += get3(m, op->emission_coeffs) * weight;
}

/* At an intensity of 1 the glow follows the Stefan-Boltzmann law, scaled as Cycles scales it. */
INLINE float3 volume_glow(const Machine *m, GLOBAL const PrincipledVolumeOp *op)
{
    const float intensity = get(m, op->blackbody_intensity);
    const float fourth_power = square(square(fmax(get(m, op->temperature), 0.0f)));
    const float glow = 5.670373e-14f * INV_PI_F * mix(1.0f, fourth_power, intensity);
    return get3(m, op->blackbody) * get3(m, op->blackbody_tint) *
           (intensity > WEIGHT_CUTOFF ? glow : 0.0f);
}

REPEATED void run_principled_volume(const Machine *m, GLOBAL const PrincipledVolumeOp *op,
                                    Closures *to, float weight)
{
    const float density = weight * fmax(get(m, op->density), 0.0f);
    const float3 color = get3(m, op->color);
    const float3 passed = sqrt(positive3(get3(m, op->absorption_color)));
    const PhaseInputs phase = {.model = PHASE_HENYEY_GREENSTEIN,
                               .anisotropy = get(m, op->anisotropy)};
    add_medium(m, to, color * density, positive3(1.0f - color) * positive3(1.0f - passed) * density,
               &phase);
    const float3 emission = get3(m, op->emission_color) * fmax(get(m, op->emission_strength), 0.0f);
    to->emission += (emission + volume_glow(m, op)) * weight;
}

#endif

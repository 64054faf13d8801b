/* The closure nodes of volumes. Coefficients are for a unit of length. */
#ifndef CLEAVE_KERNEL_SHADER_VOLUME_NODES_H
#define CLEAVE_KERNEL_SHADER_VOLUME_NODES_H

#include "kernel/closure/build.h"
#include "kernel/shader/vm.h"

MAYBE_INLINE void add_medium(const ShaderVm *vm, Closures *closures, float3 scattering,
                             float3 absorption, const PhaseInputs *phase)
{
    closure_add_phase(closures, &vm->point, scattering, phase);
    closures->scattering += nonnegative3(scattering);
    closures->extinction += scattering + absorption;
}

/* Two nodes have these sockets. */
#define LOAD_PHASE(vm, op)                                                          \
    {                                                                               \
        (op)->phase, stack_load(vm, (op)->anisotropy), stack_load(vm, (op)->alpha), \
            stack_load(vm, (op)->IOR), stack_load(vm, (op)->backscatter),           \
            stack_load(vm, (op)->diameter)                                          \
    }

MAYBE_INLINE void run_absorption_volume(const ShaderVm *vm, GLOBAL const AbsorptionVolumeOp *op,
                                        Closures *closures, float weight)
{
    closures->extinction +=
        (1.0f - stack_load3(vm, op->color)) * (weight * fmax(stack_load(vm, op->density), 0.0f));
}

MAYBE_INLINE void run_scatter_volume(const ShaderVm *vm, GLOBAL const ScatterVolumeOp *op,
                                     Closures *closures, float weight)
{
    const PhaseInputs phase = LOAD_PHASE(vm, op);
    add_medium(vm, closures,
               stack_load3(vm, op->color) * (weight * fmax(stack_load(vm, op->density), 0.0f)),
               splat3(0), &phase);
}

MAYBE_INLINE void run_volume_coefficients(const ShaderVm *vm, GLOBAL const VolumeCoefficientsOp *op,
                                          Closures *closures, float weight)
{
    const PhaseInputs phase = LOAD_PHASE(vm, op);
    add_medium(vm, closures, stack_load3(vm, op->scatter_coeffs) * weight,
               stack_load3(vm, op->absorption_coeffs) * weight, &phase);
    closures->emission += stack_load3(vm, op->emission_coeffs) * weight;
}

/* At an intensity of 1 the glow follows the Stefan-Boltzmann law, scaled as Cycles scales it. */
INLINE float3 blackbody_emission(const ShaderVm *vm, GLOBAL const PrincipledVolumeOp *op)
{
    const float intensity = stack_load(vm, op->blackbody_intensity);
    const float fourth_power = square(square(fmax(stack_load(vm, op->temperature), 0.0f)));
    const float glow = 5.670373e-14f * INV_PI_F * mix(1.0f, fourth_power, intensity);
    return stack_load3(vm, op->blackbody) * stack_load3(vm, op->blackbody_tint) *
           (intensity > WEIGHT_CUTOFF ? glow : 0.0f);
}

MAYBE_INLINE void run_principled_volume(const ShaderVm *vm, GLOBAL const PrincipledVolumeOp *op,
                                        Closures *closures, float weight)
{
    const float density = weight * fmax(stack_load(vm, op->density), 0.0f);
    const float3 color = stack_load3(vm, op->color);
    const float3 passed = sqrt(nonnegative3(stack_load3(vm, op->absorption_color)));
    const PhaseInputs phase = {.model = PHASE_HENYEY_GREENSTEIN,
                               .anisotropy = stack_load(vm, op->anisotropy)};
    add_medium(vm, closures, color * density,
               nonnegative3(1.0f - color) * nonnegative3(1.0f - passed) * density, &phase);
    const float3 emission =
        stack_load3(vm, op->emission_color) * fmax(stack_load(vm, op->emission_strength), 0.0f);
    closures->emission += (emission + blackbody_emission(vm, op)) * weight;
}

#endif

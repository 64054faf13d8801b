/* Nodes that look a value up among evenly spaced samples. */
#ifndef CLEAVE_KERNEL_SHADER_TABLE_NODES_H
#define CLEAVE_KERNEL_SHADER_TABLE_NODES_H

#include "kernel/data/node_tables.h"
#include "kernel/shader/vm.h"

enum { SAMPLES_STEPPED, SAMPLES_LINEAR, SAMPLES_EXTRAPOLATED };

/* `place` is 0 at the first sample and 1 at the last; `stride` floats part one from the next. */
INLINE float sample_at(GLOBAL const float *samples, uint count, uint stride, float place, uint mode)
{
    const float scaled =
        (mode == SAMPLES_EXTRAPOLATED ? place : saturate(place)) * (float)(count - 1);
    if (mode == SAMPLES_STEPPED || count == 1) {
        const uint index = (uint)max(floor_to_int(scaled), 0) * stride;
        return samples[index];
    }
    const uint before = (uint)clamp(floor_to_int(scaled), 0, (int)count - 2);
    const uint index = before * stride;
    return mix(samples[index], samples[index + stride], scaled - (float)before);
}

/* Each channel has its own place. */
MAYBE_INLINE float3 color_at(GLOBAL const float *samples, uint count, float3 place, uint mode)
{
    return vec3(sample_at(samples, count, 3, place.x, mode),
                sample_at(samples + 1, count, 3, place.y, mode),
                sample_at(samples + 2, count, 3, place.z, mode));
}

MAYBE_INLINE void run_rgb_ramp(ShaderVm *vm, GLOBAL const RgbRampOp *op)
{
    const float place = stack_load(vm, op->fac);
    const uint mode = op->interpolate ? SAMPLES_LINEAR : SAMPLES_STEPPED;
    const Table alphas = op->ramp_alpha;
    stack_store3(vm, op->out_color,
                 color_at(table_at(vm, op->ramp.offset), op->ramp.count, splat3(place), mode));
    if (op->out_alpha != NONE) {
        stack_store(vm, op->out_alpha,
                    alphas.count
                        ? sample_at(table_at(vm, alphas.offset), alphas.count, 1, place, mode)
                        : 1.0f);
    }
}

/* Curves that have no samples change nothing. */
MAYBE_INLINE void run_rgb_curves(ShaderVm *vm, GLOBAL const RgbCurvesOp *op)
{
    float3 value = stack_load3(vm, op->value);
    if (op->curves.count) {
        const float3 place = (value - op->min_x) * safe_divide(1.0f, op->max_x - op->min_x);
        const float3 curved = color_at(table_at(vm, op->curves.offset), op->curves.count, place,
                                       op->extrapolate ? SAMPLES_EXTRAPOLATED : SAMPLES_LINEAR);
        value = mix(value, curved, stack_load(vm, op->fac));
    }
    stack_store3(vm, op->out_value, value);
}

/* Its sockets are laid out alike. */
MAYBE_INLINE void run_vector_curves(ShaderVm *vm, GLOBAL const VectorCurvesOp *op)
{
    run_rgb_curves(vm, (GLOBAL const RgbCurvesOp *)op);
}

MAYBE_INLINE void run_float_curve(ShaderVm *vm, GLOBAL const FloatCurveOp *op)
{
    float value = stack_load(vm, op->value);
    if (op->curve.count) {
        const float place = safe_divide(value - op->min_x, op->max_x - op->min_x);
        const float curved = sample_at(table_at(vm, op->curve.offset), op->curve.count, 1, place,
                                       op->extrapolate ? SAMPLES_EXTRAPOLATED : SAMPLES_LINEAR);
        value = mix(value, curved, stack_load(vm, op->fac));
    }
    stack_store(vm, op->out_value, value);
}

MAYBE_INLINE void run_blackbody(ShaderVm *vm, GLOBAL const BlackbodyOp *op)
{
    const float coolness = 1.0f / fmax(stack_load(vm, op->temperature), BLACKBODY_COOLEST);
    const float place = (coolness - 1.0f / BLACKBODY_HOTTEST) *
                        (1.0f / (1.0f / BLACKBODY_COOLEST - 1.0f / BLACKBODY_HOTTEST));
    const float3 color =
        color_at(table_at(vm, op->table), BLACKBODY_SAMPLES, splat3(place), SAMPLES_LINEAR);
    stack_store3(vm, op->out_color, fmax(color, splat3(0)));
}

MAYBE_INLINE void run_wavelength(ShaderVm *vm, GLOBAL const WavelengthOp *op)
{
    const float place = (stack_load(vm, op->wavelength) - SHORTEST_WAVELENGTH) /
                        (LONGEST_WAVELENGTH - SHORTEST_WAVELENGTH);
    const float3 color =
        color_at(table_at(vm, op->table), WAVELENGTH_SAMPLES, splat3(place), SAMPLES_LINEAR);
    stack_store3(vm, op->out_color,
                 fmax(color, splat3(0)) * (float)(place >= 0.0f && place < 1.0f));
}

#endif

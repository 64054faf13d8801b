/* Nodes that look a value up among evenly spaced samples. */
#ifndef CLEAVE_KERNEL_SHADER_TABLE_NODES_H
#define CLEAVE_KERNEL_SHADER_TABLE_NODES_H

#include "kernel/data/node_tables.h"
#include "kernel/shader/vm.h"

enum { SAMPLES_STEPPED, SAMPLES_LINEAR, SAMPLES_EXTRAPOLATED };

/* Where a place lies among the samples. */
typedef struct SamplePair {
    uint before, after;
    float weight; /* The later one's. */
} SamplePair;

/* `place` is 0 at the first sample and 1 at the last. */
INLINE SamplePair sample_pair(uint count, float place, uint mode)
{
    const float last = (float)(count - 1);
    const float scaled = (mode == SAMPLES_EXTRAPOLATED ? place : saturate(place)) * last;
    const float before =
        floor(mode == SAMPLES_EXTRAPOLATED ? fmax(fmin(scaled, last - 1.0f), 0.0f) : scaled);
    const SamplePair pair = {(uint)before, min((uint)before + 1, count - 1),
                             mode == SAMPLES_STEPPED ? 0.0f : scaled - before};
    return pair;
}

/* `stride` floats part one sample from the next. */
INLINE float blend_samples(GLOBAL const float *samples, uint stride, SamplePair pair)
{
    const uint before = pair.before * stride;
    const uint after = pair.after * stride;
    return mix(samples[before], samples[after], pair.weight);
}

INLINE float sample_at(GLOBAL const float *samples, uint count, uint stride, float place, uint mode)
{
    return blend_samples(samples, stride, sample_pair(count, place, mode));
}

INLINE float3 blend_color_samples(GLOBAL const float *samples, SamplePair pair)
{
    return vec3(blend_samples(samples, 3, pair), blend_samples(samples + 1, 3, pair),
                blend_samples(samples + 2, 3, pair));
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
    GLOBAL const float *colors = table_at(vm, op->ramp.offset);
    const SamplePair pair = sample_pair(op->ramp.count, place, mode);
    if ((op->out_color.y & op->out_color.z) == NONE) { /* The compiler reads only red of a grey. */
        stack_store(vm, op->out_color.x, blend_samples(colors, 3, pair));
    } else {
        stack_store3(vm, op->out_color, blend_color_samples(colors, pair));
    }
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
    const float3 color = blend_color_samples(table_at(vm, op->table),
                                             sample_pair(BLACKBODY_SAMPLES, place, SAMPLES_LINEAR));
    stack_store3(vm, op->out_color, fmax(color, splat3(0)));
}

MAYBE_INLINE void run_wavelength(ShaderVm *vm, GLOBAL const WavelengthOp *op)
{
    const float place = (stack_load(vm, op->wavelength) - SHORTEST_WAVELENGTH) /
                        (LONGEST_WAVELENGTH - SHORTEST_WAVELENGTH);
    const float3 color = blend_color_samples(
        table_at(vm, op->table), sample_pair(WAVELENGTH_SAMPLES, place, SAMPLES_LINEAR));
    stack_store3(vm, op->out_color,
                 fmax(color, splat3(0)) * (float)(place >= 0.0f && place < 1.0f));
}

#endif

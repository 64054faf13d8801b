/* Nodes that work on colours. */
#ifndef CLEAVE_KERNEL_SHADER_COLOR_NODES_H
#define CLEAVE_KERNEL_SHADER_COLOR_NODES_H

#include "kernel/shader/math_nodes.h"

/* In turns; 0 for a grey. */
INLINE float hue_of(float3 c)
{
    const float high = max3(c);
    const float range = high - min3(c);
    const float sixths = c.x == high   ? safe_divide(c.y - c.z, range)
                         : c.y == high ? 2.0f + safe_divide(c.z - c.x, range)
                                       : 4.0f + safe_divide(c.x - c.y, range);
    return sixths * (1.0f / 6.0f) + (sixths < 0.0f ? 1.0f : 0.0f);
}

/* The fully saturated colour of a hue. */
INLINE float3 pure_color(float hue)
{
    const float3 away = fabs(hue * 6.0f - vec3(3, 2, 4));
    return clamp(vec3(away.x - 1.0f, 2.0f - away.y, 2.0f - away.z), 0.0f, 1.0f);
}

INLINE float3 rgb_to_hsv(float3 c)
{
    const float saturation = safe_divide(max3(c) - min3(c), max3(c));
    return vec3(saturation != 0.0f ? hue_of(c) : 0.0f, saturation, max3(c));
}

/* As in Cycles, a hue outside the circle repeats its last sixth. */
INLINE float3 hsv_to_rgb(float3 hsv)
{
    const float hue = hsv.x < 0.0f || hsv.x > 1.0f ? (5.0f + fraction(hsv.x * 6.0f)) / 6.0f : hsv.x;
    return (1.0f - (1.0f - pure_color(hue)) * hsv.y) * hsv.z;
}

MAYBE_INLINE void run_separate_color(ShaderVm *vm, GLOBAL const SeparateColorOp *op)
{
    const float3 color = stack_load3(vm, op->color);
    float3 parts = rgb_to_hsv(color);
    if (op->color_type == MODEL_HSL) {
        const float sum = max3(color) + min3(color);
        parts = vec3(hue_of(color), safe_divide(max3(color) - min3(color), fmin(sum, 2.0f - sum)),
                     fmin(0.5f * sum, 1.0f));
    }
    stack_store(vm, op->out_r, parts.x);
    stack_store(vm, op->out_g, parts.y);
    stack_store(vm, op->out_b, parts.z);
}

MAYBE_INLINE void run_combine_color(ShaderVm *vm, GLOBAL const CombineColorOp *op)
{
    const float3 parts = vec3(stack_load(vm, op->r), stack_load(vm, op->g), stack_load(vm, op->b));
    if (op->color_type == MODEL_HSL) {
        const float chroma = (1.0f - fabs(2.0f * parts.z - 1.0f)) * parts.y;
        stack_store3(vm, op->out_color, (pure_color(parts.x) - 0.5f) * chroma + parts.z);
    } else {
        stack_store3(vm, op->out_color, hsv_to_rgb(parts));
    }
}

NOINLINE float3 turn_hue(float3 color, float turn, float saturation)
{
    const float3 hsv = rgb_to_hsv(color);
    return hsv_to_rgb(vec3(fraction(hsv.x + turn), saturate(hsv.y * saturation), hsv.z));
}

/* With the hue kept, each channel only moves towards the largest or away from it. */
MAYBE_INLINE void run_hsv(ShaderVm *vm, GLOBAL const HsvOp *op)
{
    const float3 color = stack_load3(vm, op->color);
    const float hue = stack_load(vm, op->hue);
    const float saturation = stack_load(vm, op->saturation);
    const float high = max3(color);
    const float limit = fast_divide(high, fmax(high - min3(color), 1e-30f));
    float3 changed = high + (color - high) * fmin(fmax(saturation, 0.0f), limit);
    if (hue != 0.5f || high < 0.0f) {
        changed = turn_hue(color, hue + 0.5f, saturation);
    }
    changed *= stack_load(vm, op->value);
    stack_store3(vm, op->out_color, fmax(mix(color, changed, stack_load(vm, op->fac)), splat3(0)));
}

MAYBE_INLINE void run_invert(ShaderVm *vm, GLOBAL const InvertOp *op)
{
    const float3 color = stack_load3(vm, op->color);
    stack_store3(vm, op->out_color, mix(color, 1.0f - color, stack_load(vm, op->fac)));
}

NOINLINE float gamma_channel(float x, float exponent)
{
    return x > 0.0f || exponent == 0.0f ? pow(x, exponent) : x;
}

MAYBE_INLINE void run_gamma(ShaderVm *vm, GLOBAL const GammaOp *op)
{
    const float3 c = stack_load3(vm, op->color);
    const float g = stack_load(vm, op->gamma);
    stack_store3(vm, op->out_color,
                 vec3(gamma_channel(c.x, g), gamma_channel(c.y, g), gamma_channel(c.z, g)));
}

MAYBE_INLINE void run_brightness_contrast(ShaderVm *vm, GLOBAL const BrightnessContrastOp *op)
{
    const float3 color = stack_load3(vm, op->color);
    const float3 changed =
        color + (color - 0.5f) * stack_load(vm, op->contrast) + stack_load(vm, op->bright);
    stack_store3(vm, op->out_color, fmax(changed, splat3(0)));
}

INLINE float overlay_channel(float base, float top)
{
    return base < 0.5f ? 2.0f * base * top : 1.0f - 2.0f * (1.0f - base) * (1.0f - top);
}

/* Lays `top` over `base` with an opacity of `t`, in the modes that run_mix_color leaves. */
INLINE float blend_channel(uint mode, float t, float base, float top)
{
    switch (mode) {
    case BLEND_DIVIDE:
        return top != 0.0f ? mix(base, base / top, t) : base;
    case BLEND_DIFFERENCE:
        return mix(base, fabs(base - top), t);
    case BLEND_DARKEN:
        return mix(base, fmin(base, top), t);
    case BLEND_LIGHTEN:
        return mix(base, fmax(base, top), t);
    case BLEND_DODGE:
        return top * t < 1.0f ? fmin(base / (1.0f - top * t), 1.0f) : (float)(base != 0.0f);
    case BLEND_BURN:
        return mix(1.0f, top, t) > 0.0f ? saturate(1.0f - (1.0f - base) / mix(1.0f, top, t)) : 0.0f;
    case BLEND_SOFT_LIGHT:
        return mix(base, base * (base + 2.0f * top * (1.0f - base)), t);
    default:
        return fmax(mix(base, base + top - 2.0f * base * top, t), 0.0f);
    }
}

NOINLINE float3 blend_colors(uint mode, float t, float3 base, float3 top)
{
    if (mode < BLEND_HUE || mode > BLEND_COLOR) {
        return vec3(blend_channel(mode, t, base.x, top.x), blend_channel(mode, t, base.y, top.y),
                    blend_channel(mode, t, base.z, top.z));
    }
    const float3 under = rgb_to_hsv(base);
    const float3 over = rgb_to_hsv(top);
    if (mode != BLEND_VALUE && (mode == BLEND_SATURATION ? under.y : over.y) == 0.0f) {
        return base; /* A grey has no hue to give or to keep. */
    }
    const float3 taken = vec3(mode == BLEND_HUE || mode == BLEND_COLOR ? over.x : under.x,
                              mode == BLEND_SATURATION || mode == BLEND_COLOR ? over.y : under.y,
                              mode == BLEND_VALUE ? over.z : under.z);
    return mix(base, hsv_to_rgb(taken), t);
}

MAYBE_INLINE void run_mix_color(ShaderVm *vm, GLOBAL const MixColorOp *op)
{
    const float t = saturate_if(op->use_clamp, stack_load(vm, op->fac));
    const float3 base = stack_load3(vm, op->a);
    const float3 top = stack_load3(vm, op->b);
    float3 result = mix(base, top, t);
    switch (op->blend_type) {
    case BLEND_MIX:
        break;
    case BLEND_ADD:
        result = base + top * t;
        break;
    case BLEND_MULTIPLY:
        result = mix(base, base * top, t);
        break;
    case BLEND_SCREEN:
        result = base + (1.0f - base) * top * t;
        break;
    case BLEND_OVERLAY:
        result = mix(base,
                     vec3(overlay_channel(base.x, top.x), overlay_channel(base.y, top.y),
                          overlay_channel(base.z, top.z)),
                     t);
        break;
    case BLEND_SUBTRACT:
        result = base - top * t;
        break;
    case BLEND_LINEAR_LIGHT:
        result = base + (2.0f * top - 1.0f) * t;
        break;
    default:
        result = blend_colors(op->blend_type, t, base, top);
    }
    if (op->use_clamp_result) {
        result = clamp(result, 0.0f, 1.0f);
    }
    stack_store3(vm, op->out_result, result);
}

#endif

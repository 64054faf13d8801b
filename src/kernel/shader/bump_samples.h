/* The three places at which a bump reads a texture: the centre, and a little way along x and y. */
#ifndef CLEAVE_KERNEL_SHADER_BUMP_SAMPLES_H
#define CLEAVE_KERNEL_SHADER_BUMP_SAMPLES_H

#include "kernel/shader/vm.h"

/* A value at each of them is a float3, in this order. */
typedef struct BumpSamples {
    float3 center, x, y;
} BumpSamples;

/* `op` is one of the instructions with the sockets BESIDE. */
#define stack_load_samples(vm, op)                                               \
    bump_samples(stack_load3(vm, (op)->vector), stack_load3(vm, (op)->vector_x), \
                 stack_load3(vm, (op)->vector_y))

INLINE BumpSamples bump_samples(float3 center, float3 x, float3 y)
{
    const BumpSamples samples = {center, x, y};
    return samples;
}

INLINE BumpSamples samples_scaled(BumpSamples p, float scale)
{
    return bump_samples(p.center * scale, p.x * scale, p.y * scale);
}

INLINE BumpSamples samples_moved(BumpSamples p, float3 offset)
{
    return bump_samples(p.center + offset, p.x + offset, p.y + offset);
}

INLINE BumpSamples samples_mapped(Affine map, BumpSamples p)
{
    return bump_samples(affine_point(map, p.center), affine_point(map, p.x),
                        affine_point(map, p.y));
}

INLINE void stack_store_samples(ShaderVm *vm, GLOBAL const Operand3 *center,
                                GLOBAL const Operand3 *x, GLOBAL const Operand3 *y, BumpSamples p)
{
    stack_store3(vm, *center, p.center);
    stack_store3(vm, *x, p.x);
    stack_store3(vm, *y, p.y);
}

/* Whether a place lies no further than `margin` outside the unit cube. */
INLINE bool is_near_cell(float3 within, float margin)
{
    return max3(fabs(within - 0.5f)) < 0.5f + margin;
}

#endif

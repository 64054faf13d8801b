/* The volumes that a ray is inside. */
#ifndef CLEAVE_KERNEL_STATE_VOLUME_STACK_H
#define CLEAVE_KERNEL_STATE_VOLUME_STACK_H

#include "kernel/data/volume_set.h"
#include "kernel/geometry/shade_point.h"

INLINE bool in_volume(const KernelScene *scene, VolumeStack stack)
{
    return HAS(scene, FEATURE_VOLUME) &&
           (stack.low != 0 || (HAS(scene, FEATURE_VOLUME_SETS) && stack.high != 0));
}

INLINE VolumeStack volume_stack_of_world(const KernelScene *scene)
{
    VolumeStack stack = {HAS(scene, FEATURE_VOLUME) ? scene->params->world.volume : 0, 0};
    if (HAS(scene, FEATURE_VOLUME_SETS) && stack.low) {
        stack.low = 0;
        return volume_set_toggle(stack, scene->params->volume_low_bits, 0,
                                 scene->params->world.volume);
    }
    return stack;
}

INLINE VolumeStack volume_stack_of_camera(const KernelScene *scene)
{
    VolumeStack stack = {0, 0};
    if (HAS(scene, FEATURE_VOLUME)) {
        stack.low = scene->params->camera_volumes.low;
        stack.high = scene->params->camera_volumes.high;
    }
    return stack;
}

/* Takes out the least entry, or gives 0. */
MAYBE_INLINE uint volume_set_pop(VolumeStack *set, uint low_bits)
{
    const ulong word = set->low ? set->low : set->high;
    if (!word) {
        return 0;
    }
    const ulong under = (word - 1) & ~word;
    const uint zeros = popcount((uint)under) + popcount((uint)(under >> 32));
    const ulong record = word >> zeros | (set->low ? set->high << 1 << (63 - zeros) : 0);
    const uint entry =
        (zeros + (set->low ? 0 : 64)) << low_bits | ((uint)(record >> 1) & ((1U << low_bits) - 1));
    const VolumeStack rest = volume_set_toggle(*set, low_bits, 0, entry);
    set->low = rest.low >> (low_bits + 1) | rest.high << (63 - low_bits);
    set->high = rest.high >> (low_bits + 1);
    return entry;
}

/* The set with `changed` in it, or without. */
MAYBE_INLINE VolumeStack volume_set_change(VolumeStack set, uint low_bits, uint changed, bool is_in)
{
    VolumeStack after = {0, 0};
    uint rank = 0;
    uint entry = 0;
    do {
        entry = volume_set_pop(&set, low_bits);
        if (is_in && (!entry || entry >= changed)) {
            after = volume_set_toggle(after, low_bits, rank++, changed);
            is_in = false;
        }
        if (entry && entry != changed) {
            after = volume_set_toggle(after, low_bits, rank++, entry);
        }
    } while (entry);
    return after;
}

/* Gives 0 when there are no more. */
INLINE uint volume_stack_pop(const KernelScene *scene, VolumeStack *stack)
{
    if (HAS(scene, FEATURE_VOLUME_SETS)) {
        return volume_set_pop(stack, scene->params->volume_low_bits);
    }
    const uint entry = (uint)stack->low & VOLUME_LIMIT;
    stack->low = stack->low >> 16 | stack->high << 48;
    stack->high >>= 16;
    return entry;
}

/* Gives 0 past the last. */
INLINE uint volume_stack_at(const KernelScene *scene, VolumeStack stack, uint index)
{
    if (HAS(scene, FEATURE_VOLUME_SETS)) {
        uint entry = 0;
        for (uint i = 0; i <= index; i++) {
            entry = volume_stack_pop(scene, &stack);
        }
        return entry;
    }
    const ulong four = index < 4 ? stack.low : stack.high;
    return index < VOLUME_STACK_SIZE ? (uint)(four >> (index % 4 * 16)) & VOLUME_LIMIT : 0;
}

INLINE void volume_stack_push(const KernelScene *scene, VolumeStack *stack, uint entry)
{
    if (HAS(scene, FEATURE_VOLUME_SETS)) {
        *stack = volume_set_change(*stack, scene->params->volume_low_bits, entry, true);
        return;
    }
    stack->high = stack->high << 16 | stack->low >> 48;
    stack->low = stack->low << 16 | entry;
}

/* After passing through a surface: entering by its front, or leaving by its back. As in Cycles,
 * rays do not meet the back of a point, so they stay in its volume until they escape. */
MAYBE_INLINE VolumeStack volume_stack_cross(const KernelScene *scene, VolumeStack stack,
                                            const ShadePoint *point)
{
    if (!HAS(scene, FEATURE_VOLUME) || !(scene->shaders[point->shader].flags & SHADER_HAS_VOLUME)) {
        return stack;
    }
    uint crossed = FETCH(scene, objects, point->object).volumes;
    while (scene->volumes[crossed].shader != point->shader) {
        crossed++;
    }
    if (HAS(scene, FEATURE_VOLUME_SETS)) {
        return volume_set_change(stack, scene->params->volume_low_bits, crossed,
                                 !point->backfacing);
    }
    VolumeStack after = {0, 0};
    for (uint entry; (entry = volume_stack_pop(scene, &stack));) {
        if (entry != crossed) {
            volume_stack_push(scene, &after, entry);
        }
    }
    if (!point->backfacing) {
        volume_stack_push(scene, &after, crossed);
    }
    return after;
}

#endif

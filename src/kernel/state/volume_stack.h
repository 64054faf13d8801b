/* The volumes that a ray is inside. */
#ifndef CLEAVE_KERNEL_STATE_VOLUME_STACK_H
#define CLEAVE_KERNEL_STATE_VOLUME_STACK_H

#include "kernel/geometry/shade_point.h"

/* Entries of `volumes`, 16 bits each from the low end, and then zeros. Held in two integers, since
 * a GPU cannot index its registers. Entering a ninth volume forgets the first. */
typedef struct VolumeStack {
    ulong low, high;
} VolumeStack;

INLINE bool in_volume(const KernelScene *scene, VolumeStack stack)
{
    return HAS(scene, FEATURE_VOLUME) && stack.low != 0;
}

INLINE VolumeStack volume_stack_of_world(const KernelScene *scene)
{
    const VolumeStack stack = {HAS(scene, FEATURE_VOLUME) ? scene->params->world.volume : 0, 0};
    return stack;
}

INLINE VolumeStack volume_stack_of_camera(const KernelScene *scene)
{
    VolumeStack stack = {0, 0};
    if (HAS(scene, FEATURE_VOLUME)) {
        stack.low = scene->params->camera_volumes[0];
        stack.high = scene->params->camera_volumes[1];
    }
    return stack;
}

/* Gives 0 past the last. */
INLINE uint volume_stack_at(VolumeStack stack, uint index)
{
    const ulong four = index < 4 ? stack.low : stack.high;
    return index < VOLUME_STACK_SIZE ? (uint)(four >> (index % 4 * 16)) & VOLUME_LIMIT : 0;
}

/* Gives 0 when there are no more. */
INLINE uint volume_stack_pop(VolumeStack *stack)
{
    const uint entry = (uint)stack->low & VOLUME_LIMIT;
    stack->low = stack->low >> 16 | stack->high << 48;
    stack->high >>= 16;
    return entry;
}

INLINE void volume_stack_push(VolumeStack *stack, uint entry)
{
    stack->high = stack->high << 16 | stack->low >> 48;
    stack->low = stack->low << 16 | entry;
}

/* After passing through a surface: entering by its front, or leaving by its back. */
MAYBE_INLINE VolumeStack volume_stack_cross(const KernelScene *scene, VolumeStack stack,
                                            const ShadePoint *point)
{
    if (!HAS(scene, FEATURE_VOLUME) || !(scene->shaders[point->shader].flags & SHADER_HAS_VOLUME) ||
        point->kind != PRIMITIVE_TRIANGLE) {
        return stack;
    }
    uint crossed = FETCH(scene, objects, point->object).volumes;
    while (scene->volumes[crossed].shader != point->shader) {
        crossed++;
    }
    VolumeStack after = {0, 0};
    for (uint entry = volume_stack_pop(&stack); entry; entry = volume_stack_pop(&stack)) {
        if (entry != crossed) {
            volume_stack_push(&after, entry);
        }
    }
    if (!point->backfacing) {
        volume_stack_push(&after, crossed);
    }
    return after;
}

#endif

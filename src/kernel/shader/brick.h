/* The Brick Texture node. A wall is a stack of courses, each a lattice of boxes with its own period
 * and phase. Mortar fills a band inside the border of every box. */
#ifndef CLEAVE_KERNEL_SHADER_BRICK_H
#define CLEAVE_KERNEL_SHADER_BRICK_H

#include "kernel/shader/pattern_hash.h"

/* The lattice of one course. Brick `i` spans i - phase to i + 1 - phase, in brick widths. */
typedef struct BrickCourse {
    int index;
    float phase;
    float2 size;
} BrickCourse;

/* A remainder takes a GPU some twenty instructions, and the usual frequency is 2. */
INLINE bool is_multiple(int index, int frequency)
{
    return frequency == 2 ? !(index & 1) : index % frequency == 0;
}

/* The course at height `y`. A frequency of zero turns off both the shifting and the squashing. */
INLINE BrickCourse brick_course(GLOBAL const BrickTextureOp *op, float2 usual_size, float y)
{
    const int index = floor_to_int(y / usual_size.y);
    const bool varies = op->offset_frequency != 0 && op->squash_frequency != 0;
    const bool shifted = varies && is_multiple(index, op->offset_frequency);
    const bool squashed = varies && is_multiple(index, op->squash_frequency);
    const BrickCourse course = {index, shifted ? op->offset : 0.0f,
                                usual_size * vec2(squashed ? op->squash : 1.0f, 1)};
    return course;
}

/* How far `p` lies inside the border of a brick. Rounding never puts it outside a real box. */
INLINE float brick_inset(BrickCourse course, int brick, float2 p)
{
    const float2 center =
        (vec2(brick, course.index) + vec2(0.5f - course.phase, 0.5f)) * course.size;
    const float2 inset = fmax(0.5f * course.size - fabs(p - center), fmin(course.size, vec2(0, 0)));
    return fmin(inset.x, inset.y);
}

/* The mortar's coverage at `depth` into its band. It rises from 0 to 1 over the distance `ramp`. */
INLINE float mortar_coverage(float depth, float ramp)
{
    return depth > 0.0f ? smoothstep01(ramp != 0.0f ? depth / ramp : 1.0f) : 0.0f;
}

/* A number from 0 to 1 for each brick. The key and its seed give the bricks Cycles' shades. */
INLINE float brick_random(BrickCourse course, int brick)
{
    return hash_elias(((uint)course.index << 16 | ((uint)brick & 0xffffU)) + 1013);
}

MAYBE_INLINE void run_brick_texture(ShaderVm *vm, GLOBAL const BrickTextureOp *op)
{
    const float2 p = stack_load3(vm, op->vector).xy * stack_load(vm, op->scale);
    const BrickCourse course = brick_course(
        op, vec2(stack_load(vm, op->brick_width), stack_load(vm, op->row_height)), p.y);
    const int brick = floor_to_int(p.x / course.size.x + course.phase);

    const float band = stack_load(vm, op->mortar_size);
    const float mortar = mortar_coverage(band - brick_inset(course, brick, p),
                                         band * stack_load(vm, op->mortar_smooth));

    if (output_used3(op->out_color)) {
        /* The two colours of brick share what the mortar leaves. */
        const float bare = 1.0f - mortar;
        const float second =
            bare * saturate(brick_random(course, brick) + stack_load(vm, op->bias));
        stack_store3(vm, op->out_color,
                     stack_load3(vm, op->color1) * (bare - second) +
                         stack_load3(vm, op->color2) * second +
                         stack_load3(vm, op->mortar) * mortar);
    }
    stack_store(vm, op->out_fac, mortar);
}

#endif

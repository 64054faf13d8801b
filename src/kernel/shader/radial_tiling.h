/* The Radial Tiling node.
 * It gives coordinates along and across the sides of a rounded polygon whose apothem is 1. A
 * fractional number of sides leaves a last, shorter side. Angles are as seen from the centre. */
#ifndef CLEAVE_KERNEL_SHADER_RADIAL_TILING_H
#define CLEAVE_KERNEL_SHADER_RADIAL_TILING_H

#include "kernel/shader/vm.h"

/* Half a side, from its middle to a corner, scaled so that its middle is at (1, 0). */
typedef struct HalfSide {
    float angle;
    float straight; /* The length of the part that is not rounded. */
    float radius;   /* Of the corner. */
    float bend;     /* The angle of the rounded part. */
    float easing;   /* The angle over which the measure along it turns from length to angle. */
} HalfSide;

/* `other` is the half angle of the side beyond the corner. The shorter side sets the rounding. */
INLINE HalfSide half_side(float angle, float other, float roundness)
{
    const float length = tan(angle);
    const float cut = roundness * sin(fmin(angle, other)) / cos(angle);
    const float straight = angle <= other ? length * (1.0f - roundness) : length - cut;
    const float bend = angle - atan(straight);
    const HalfSide side = {angle, straight, cut / tan(0.5f * (angle + other)), bend,
                           bend * safe_divide(straight, length)};
    return side;
}

/* The measure of a half side on the polygon that is `level` times as large. */
INLINE float half_side_measure(HalfSide side, float level)
{
    return level * side.straight + side.bend + 0.5f * side.easing * (level - 1.0f);
}

/* The measure along the side, that over its greatest value, and the polygon's level, at a place
 * `offset` radians from the side's middle. */
INLINE float3 side_coordinates(HalfSide side, float distance, float offset)
{
    const float start = side.angle - side.bend;
    const float past = offset - start;
    if (past <= 0.0f || side.radius <= 0.0f) {
        const float level = distance * cos(offset);
        const float along = distance * sin(offset);
        return vec3(along, safe_divide(along, half_side_measure(side, level)), level);
    }
    const float2 center = vec2(1.0f - side.radius, side.straight);
    const float ahead = center.x * cos(offset) + center.y * sin(offset);
    const float aside = center.x * sin(offset) - center.y * cos(offset);
    const float level = distance / (ahead + safe_sqrt(square(side.radius) - square(aside)));
    const float entry = distance * cos(start);
    const float eased = fmin(past, side.easing);
    const float along = entry * side.straight + past +
                        (entry - 1.0f) * eased * (1.0f - 0.5f * safe_divide(eased, side.easing));
    const float greatest = half_side_measure(side, mix(level, entry, past / side.bend));
    return vec3(along, safe_divide(along, greatest), level);
}

/* The two coordinates, the measure of a half side at level 1, and the angle of the side's middle.
 */
NOINLINE float4 polygon_coordinates(float distance, float turn, float sides, float roundness,
                                    uint normalize)
{
    const float usual = fmin(PI_F / sides, 1.5707f);
    const float spare = usual * fraction(sides);
    const float index = floor(turn * sides);
    const bool last = index >= floor(sides) && spare > 0.0f;
    const float angle = last ? spare : usual;
    const float middle = TWO_PI_F * index / sides + angle;
    const float offset = TWO_PI_F * turn - middle;
    const bool meets_last = spare > 0.0f && index == (offset < 0.0f ? 0.0f : floor(sides) - 1.0f);
    const HalfSide side = half_side(angle, meets_last ? spare : usual, roundness);
    const float scale = cos(usual) / cos(angle);
    const float3 found = side_coordinates(side, distance, fabs(offset));
    const float measure =
        scale * half_side_measure(half_side(angle, usual, roundness), 1.0f / scale);
    if (normalize) {
        return vec4(0.5f + 0.5f * copysign(found.y, offset), scale * found.z, measure, middle);
    }
    return vec4(distance > 0.0f ? scale * copysign(found.x, offset) : 0.0f, scale * found.z - 1.0f,
                measure, middle);
}

MAYBE_INLINE void run_radial_tiling(ShaderVm *vm, GLOBAL const RadialTilingOp *op)
{
    const float2 p = stack_load3(vm, op->vector).xy;
    const float sides = fmax(stack_load(vm, op->r_gon_sides), 2.0f);
    const float turn = atan2(p.y, p.x) * (0.5f * INV_PI_F) + (p.y < 0.0f ? 1.0f : 0.0f);
    const float4 found =
        polygon_coordinates(sqrt(dot(p, p)), turn, sides,
                            saturate(stack_load(vm, op->r_gon_roundness)), op->use_normalize);
    stack_store3(vm, op->out_segment_coordinates, vec3(found.x, found.y, 0));
    stack_store(vm, op->out_segment_id, floor(turn * sides));
    stack_store(vm, op->out_max_unit_parameter, found.z);
    stack_store(vm, op->out_x_axis_A_angle_bisector, found.w);
}

#endif

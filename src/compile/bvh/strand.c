#include "compile/bvh/strand.h"

#include "compile/geometry/primitives.h"
#include "compile/stored.h"

/* The top byte keeps the word an ordinary float. */
static float pack_offset(Vec3 offset, float unit)
{
    uint word = 0x3f000000U;
    for (int axis = 0; axis < 3; axis++) {
        word |= (uint)(lroundf(vec3_component(offset, axis) / unit) + STRAND_UNITS) << (8 * axis);
    }
    return float_of_bits(word);
}

void describe_segment(const CompiledScene *out, const Shape *shape, BvhItem *item)
{
    Vec3 hull[4];
    const float radius = fabsf(segment_hull(out, item->primitive, 0, hull));
    const Vec3 chord = vec3_subtract(hull[3], hull[0]);
    Vec3 offsets[2];
    for (int i = 0; i < 2; i++) {
        const Vec3 handle = vec3_subtract(hull[1 + i], hull[0]);
        const float along = vec3_dot(handle, chord) / vec3_dot(chord, chord);
        offsets[i] = vec3_subtract(handle, vec3_scale(chord, fminf(fmaxf(along, 0), 1)));
    }
    const float stray = fmaxf(vec3_length(offsets[0]), vec3_length(offsets[1])) + radius;
    const float reach = fmaxf(stray * 1.001f, 1e-18f);
    const float unit = reach / STRAND_UNITS;
    item->a = store_vector(hull[0]);
    item->b = store_vector(shape->vertex_steps ? hull[0] : hull[3]); /* No chord refuses no ray. */
    if (isfinite(reach + vec3_length(offsets[0]) + vec3_length(offsets[1]) + radius)) {
        /* One more unit of radius covers the rounding of the offsets. */
        const uint units = (uint)ceilf(radius / unit) + 1;
        item->c = (Stored3){float_of_bits((bits_of_float(reach) & ~255U) | units),
                            pack_offset(offsets[0], unit), pack_offset(offsets[1], unit)};
    }
}

/* Packs a curve segment's chord, handles and radius into its BVH primitive. */
#include "compile/bvh/curve.h"

#include "compile/geometry/primitives.h"
#include "compiled/stored.h"

/* The top byte keeps the word an ordinary float. */
static float pack_offset(Vec3 offset, float unit)
{
    uint word = 0x3f000000U;
    for (int axis = 0; axis < 3; axis++) {
        word |= (uint)(lroundf(vec3_component(offset, axis) / unit) + CURVE_UNITS) << (8 * axis);
    }
    return float_of_bits(word);
}

void pack_curve_segment(const CompiledScene *out, const Shape *shape, BvhPrimitive *prim)
{
    Vec3 hull[4];
    const float radius = fabsf(segment_hull(out, prim->primitive, 0, hull));
    const Vec3 chord = vec3_subtract(hull[3], hull[0]);
    Vec3 offsets[2];
    for (int i = 0; i < 2; i++) {
        const Vec3 handle = vec3_subtract(hull[1 + i], hull[0]);
        const float along = vec3_dot(handle, chord) / vec3_dot(chord, chord);
        offsets[i] = vec3_subtract(handle, vec3_scale(chord, fminf(fmaxf(along, 0), 1)));
    }
    const float stray = fmaxf(vec3_length(offsets[0]), vec3_length(offsets[1])) + radius;
    const float reach = fmaxf(stray * 1.001f, 1e-18f);
    const float unit = reach / CURVE_UNITS;
    prim->a = store_vector(hull[0]);
    prim->b = store_vector(shape->vertex_steps ? hull[0] : hull[3]); /* No chord refuses no ray. */
    if (isfinite(reach + vec3_length(offsets[0]) + vec3_length(offsets[1]) + radius)) {
        /* One more unit of radius covers the rounding of the offsets. */
        const uint units = (uint)ceilf(radius / unit) + 1;
        prim->c = (Stored3){float_of_bits((bits_of_float(reach) & ~255U) | units),
                            pack_offset(offsets[0], unit), pack_offset(offsets[1], unit)};
    }
}

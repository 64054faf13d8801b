/* Packs a curve's segment, or one straight piece of it, into a BVH primitive. */
#include "compile/bvh/curve.h"

#include "compile/geometry/primitives.h"
#include "compiled/stored.h"

/* No component may be over CURVE_UNITS units. */
static uint pack_bytes(Vec3 vector, float unit)
{
    const Vec3 units = vec3_scale(vector, 1 / unit);
    const float bias = CURVE_UNITS + 0.5f;
    return (uint)(units.x + bias) | (uint)(units.y + bias) << 8 | (uint)(units.z + bias) << 16;
}

/* The top byte keeps the word an ordinary float. */
static float pack_offset(Vec3 offset, float unit)
{
    return float_of_bits(pack_bytes(offset, unit) | 0x3f000000U);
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

/* Where two pieces meet. */
typedef struct CurveJoint {
    Vec3 position, slope;
    float radius;
} CurveJoint;

/* The spline of geometry/curve.h, as weights of its four keys, which are exact at the ends. */
static CurveJoint curve_joint(const CompiledScene *out, const Primitive *segment, float u)
{
    const Vertex *start = &out->vertices.items[segment->vertex[0]];
    const Vertex *keys[4] = {start - (segment->vertex[1] & SEGMENT_FIRST ? 0 : 1), start, start + 1,
                             start + (segment->vertex[1] & SEGMENT_LAST ? 1 : 2)};
    const float v = 1 - u;
    const float weights[4] = {-0.5f * u * v * v, 1 + u * u * (1.5f * u - 2.5f),
                              1 + v * v * (1.5f * v - 2.5f), -0.5f * v * u * u};
    const float slopes[4] = {v * (3 * u - 1), u * (9 * u - 10), v * (10 - 9 * v), u * (1 - 3 * v)};
    const Vec3 nearest = load_vector(keys[u < 0.5f ? 1 : 2]->position);
    CurveJoint joint = {0};
    for (int i = 0; i < 4; i++) {
        const Vec3 offset = vec3_subtract(load_vector(keys[i]->position), nearest);
        joint.position = vec3_add(joint.position, vec3_scale(offset, weights[i]));
        joint.slope = vec3_add(joint.slope, vec3_scale(offset, slopes[i]));
        joint.radius += float_of_bits(keys[i]->extra) * weights[i];
    }
    joint.position = vec3_add(joint.position, nearest);
    joint.radius = fabsf(joint.radius);
    return joint;
}

static float pack_slope(Vec3 slope, uint top)
{
    const float largest = MAX(MAX(fabsf(slope.x), fabsf(slope.y)), fabsf(slope.z));
    const bool is_usable = largest > 1e-30f && isfinite(slope.x + slope.y + slope.z);
    return float_of_bits(
        pack_bytes(is_usable ? slope : (Vec3){0}, is_usable ? largest / CURVE_UNITS : 1) | top);
}

void pack_curve_piece(const CompiledScene *out, uint piece, BvhPrimitive *prim)
{
    const Primitive *segment = &out->primitives.items[prim->primitive];
    const uint style = segment->vertex[1];
    const uint pieces = style >> SEGMENT_PIECES_SHIFT;
    const CurveJoint from = curve_joint(out, segment, (float)piece / (float)pieces);
    const CurveJoint to = curve_joint(out, segment, (float)(piece + 1) / (float)pieces);
    const float thick = MAX(from.radius, to.radius);
    const float taper = MIN(from.radius, to.radius) / thick;
    const uint first = piece << PIECE_NUMBER_SHIFT | (to.radius > from.radius ? PIECE_GROWS : 0) |
                       (style & SEGMENT_OF_LONG_CURVE ? PIECE_OF_LONG_CURVE : 0);
    const uint second = (pieces - 1) << PIECE_NUMBER_SHIFT |
                        (style & SEGMENT_RIBBON ? PIECE_RIBBON : 0) |
                        (style & SEGMENT_STRAIGHT ? PIECE_STRAIGHT : 0);
    const uint radii = (bits_of_float(thick) & ~(uint)PIECE_TAPER) |
                       (taper <= 1 ? (uint)(taper * PIECE_TAPER + 0.5f) : 0);
    prim->flags |= PRIM_PIECE;
    prim->a = store_vector(from.position);
    prim->b = store_vector(to.position);
    prim->c = (Stored3){float_of_bits(radii), pack_slope(from.slope, first),
                        pack_slope(to.slope, second)};
}

Bounds curve_piece_bounds(const BvhPrimitive *prim)
{
    const Vec3 from = load_vector(prim->a);
    const Vec3 to = load_vector(prim->b);
    if (!isfinite(from.x + from.y + from.z + to.x + to.y + to.z + prim->c.x)) {
        return bounds_empty();
    }
    return bounds_widen(bounds_grow((Bounds){from, from}, to), prim->c.x * MITRE_REACH);
}

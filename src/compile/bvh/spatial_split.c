/* Clips triangles and curves to the two sides of a plane, for spatial splits. It is called dozens
 * of times for each triangle, so it is written for four lanes at once. */
#include "compile/bvh/spatial_split.h"

#include "compile/bvh/primitives.h"
#include "compiled/stored.h"

#include <string.h>

enum { LANES = 4 };

/* The last lane is zero. */
typedef struct SplitLanes {
    float at[LANES];
} SplitLanes;

typedef struct LaneBounds {
    SplitLanes low, high;
} LaneBounds;

static inline SplitLanes lanes_of(float x, float y, float z)
{
    return (SplitLanes){{x, y, z, 0}};
}

static inline void grow(LaneBounds *box, const SplitLanes *low, const SplitLanes *high)
{
    for (int i = 0; i < LANES; i++) {
        box->low.at[i] = MIN(box->low.at[i], low->at[i]);
        box->high.at[i] = MAX(box->high.at[i], high->at[i]);
    }
}

/* Holds the point at `share` of an edge, however that was rounded. */
static inline void box_on_edge(const SplitLanes *from, const SplitLanes *to, float t,
                               LaneBounds *box)
{
    for (int i = 0; i < LANES; i++) {
        const float edge = to->at[i] - from->at[i];
        const float point = from->at[i] + edge * t;
        const float rounding = 0x1p-21f * (fabsf(edge) + fabsf(point));
        box->low.at[i] = point - rounding;
        box->high.at[i] = point + rounding;
    }
}

static inline void clip(LaneBounds *box, const LaneBounds *to)
{
    for (int i = 0; i < LANES; i++) {
        box->low.at[i] = MAX(box->low.at[i], to->low.at[i]);
        box->high.at[i] = MIN(box->high.at[i], to->high.at[i]);
    }
}

/* One corner is alone on its side of the plane, and both of its edges cross. */
static inline void clip_to_triangle(const Stored3 *const points[3], unsigned axis, float position,
                                    LaneBounds sides[2])
{
    static const uint8_t lone_corner[8] = {0, 0, 1, 2, 2, 1, 0, 0};
    SplitLanes corners[3];
    float heights[3];
    unsigned above = 0;
    for (int i = 0; i < 3; i++) {
        corners[i] = lanes_of(points[i]->x, points[i]->y, points[i]->z);
        heights[i] = corners[i].at[axis] - position;
        above |= (unsigned)(heights[i] > 0) << i;
    }
    if (above == 0 || above == 7) {
        sides[!above] = (LaneBounds){lanes_of(INFINITY, INFINITY, INFINITY),
                                     lanes_of(-INFINITY, -INFINITY, -INFINITY)};
        return;
    }
    const int a = lone_corner[above];
    const int b = a == 2 ? 0 : a + 1;
    const int c = 3 - a - b;
    LaneBounds tip;
    LaneBounds base;
    box_on_edge(&corners[a], &corners[b], heights[a] / (heights[a] - heights[b]), &tip);
    box_on_edge(&corners[a], &corners[c], heights[a] / (heights[a] - heights[c]), &base);
    grow(&tip, &base.low, &base.high);
    base = tip;
    grow(&tip, &corners[a], &corners[a]);
    grow(&base, &corners[b], &corners[b]);
    grow(&base, &corners[c], &corners[c]);
    clip(&sides[heights[a] > 0], &tip);
    clip(&sides[!(heights[a] > 0)], &base);
}

/* A curve stays within c.x of the chord from a to b. */
static void clip_to_curve(const BvhPrimitive *prim, unsigned axis, float position,
                          LaneBounds sides[2])
{
    const Vec3 from = load_vector(prim->a);
    const Vec3 chord = vec3_subtract(load_vector(prim->b), from);
    const float reach = prim->c.x + 0x1p-21f * (vec3_length(from) + vec3_length(chord));
    const float rise = vec3_component(chord, (int)axis);
    for (int side = 0; side < 2 && rise != 0; side++) {
        const float limit = position + (side ? -reach : reach);
        const float along = (limit - vec3_component(from, (int)axis)) / rise;
        const Vec3 cut = vec3_add(from, vec3_scale(chord, fminf(fmaxf(along, 0), 1)));
        const Vec3 end = load_vector((rise > 0) == side ? prim->b : prim->a);
        const Bounds part = bounds_widen(bounds_grow((Bounds){cut, cut}, end), reach);
        clip(&sides[side], &(LaneBounds){lanes_of(part.low.x, part.low.y, part.low.z),
                                         lanes_of(part.high.x, part.high.y, part.high.z)});
    }
}

void split_primitive(const struct RTCBuildPrimitive *piece, unsigned axis, float position,
                     struct RTCBounds *below, struct RTCBounds *above, void *list)
{
    static const SplitLanes only[3] = {{{0, INFINITY, INFINITY, INFINITY}},
                                       {{INFINITY, 0, INFINITY, INFINITY}},
                                       {{INFINITY, INFINITY, 0, INFINITY}}};
    const LaneBounds whole = {lanes_of(piece->lower_x, piece->lower_y, piece->lower_z),
                              lanes_of(piece->upper_x, piece->upper_y, piece->upper_z)};
    LaneBounds sides[2] = {whole, whole};
    for (int i = 0; i < LANES; i++) {
        sides[0].high.at[i] = MIN(whole.high.at[i], position + only[axis].at[i]);
        sides[1].low.at[i] = MAX(whole.low.at[i], position - only[axis].at[i]);
    }
    const BuildList *prims = list;
    const Stored3 *corners[3];
    if (prim_corners(prims, piece->primID, corners)) {
        clip_to_triangle(corners, axis, position, sides);
    } else if (prim_run(prims, piece->primID)->is_static_curves) {
        clip_to_curve(&prims->curves[piece->primID], axis, position, sides);
    }
    _Static_assert(sizeof *below == sizeof(LaneBounds), "Embree's bounds are two sets of lanes");
    memcpy(below, &sides[0], sizeof *below);
    memcpy(above, &sides[1], sizeof *above);
}

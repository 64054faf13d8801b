/* Ear clipping (Meisters 1975). */
#include "formats/mesh/triangulate.h"

typedef struct PolygonCorner {
    double x, y; /* In a plane where the polygon runs anticlockwise. */
    uint32_t index;
    struct PolygonCorner *previous, *next;
} PolygonCorner;

/* Twice the signed area. */
static double turn(const PolygonCorner *a, const PolygonCorner *b, const PolygonCorner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const PolygonCorner *a, const PolygonCorner *b)
{
    return a->x == b->x && a->y == b->y;
}

/* A polygon with a hole visits the ends of the cut to it twice; those do not block an ear. */
static bool is_ear(const PolygonCorner *tip)
{
    const PolygonCorner *before = tip->previous, *after = tip->next;
    if (!(turn(before, tip, after) > 0)) {
        return false;
    }
    for (const PolygonCorner *other = after->next; other != before; other = other->next) {
        if (turn(before, tip, other) >= 0 && turn(tip, after, other) >= 0 &&
            turn(after, before, other) >= 0 && !coincide(other, before) && !coincide(other, tip) &&
            !coincide(other, after)) {
            return false;
        }
    }
    return true;
}

static bool is_convex(const PolygonCorner *ring, size_t count)
{
    bool turns_left = true;
    for (size_t i = 0; turns_left && i < count; i++) {
        turns_left = turn(ring[i].previous, &ring[i], ring[i].next) > 0;
    }
    return turns_left;
}

/* Drops the axis that the polygon faces most. */
static void project(const Vec3 *positions, const uint32_t *polygon, size_t count,
                    PolygonCorner *ring)
{
    Vec3 normal = {0, 0, 0};
    for (size_t i = 1; i + 1 < count; i++) {
        normal = vec3_add(
            normal, vec3_cross(vec3_subtract(positions[polygon[i]], positions[polygon[0]]),
                               vec3_subtract(positions[polygon[i + 1]], positions[polygon[0]])));
    }
    int axis = fabsf(normal.y) > fabsf(normal.x);
    axis = fabsf(normal.z) > fabsf(vec3_component(normal, axis)) ? 2 : axis;
    const double sign = vec3_component(normal, axis) < 0 ? -1 : 1;
    for (size_t i = 0; i < count; i++) {
        const Vec3 point = positions[polygon[i]];
        ring[i] = (PolygonCorner){vec3_component(point, (axis + 1) % 3),
                                  sign * vec3_component(point, (axis + 2) % 3), (uint32_t)i,
                                  &ring[(i + count - 1) % count], &ring[(i + 1) % count]};
    }
}

bool triangulate(const Vec3 *positions, const uint32_t *polygon, size_t count, UintArray *corners,
                 Error *error)
{
    if (count <= 3) {
        return ARRAY_APPEND(corners, ((const uint32_t[]){0, 1, 2}), count, error);
    }
    PolygonCorner *ring = NEW(PolygonCorner, count, error);
    if (!ring) {
        return false;
    }
    project(positions, polygon, count, ring);
    PolygonCorner *tip = &ring[1];
    /* A convex polygon is a fan, and so is what is left of one that has no ear. */
    bool ok = true, seeks_ears = !is_convex(ring, count);
    for (size_t left = count; ok && left >= 3; left--) {
        for (size_t tried = 0; seeks_ears && !is_ear(tip); tip = tip->next) {
            seeks_ears = ++tried < left;
        }
        const uint32_t triangle[] = {tip->previous->index, tip->index, tip->next->index};
        ok = ARRAY_APPEND(corners, triangle, 3, error);
        tip->previous->next = tip->next;
        tip->next->previous = tip->previous;
        tip = tip->next;
    }
    memory_free(ring);
    return ok;
}

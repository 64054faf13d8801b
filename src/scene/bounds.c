/* Counts and bounds of a whole scene. */
#include "scene/scene.h"

/* Past this many vertices in all, the rest of the instances count by their geometry's own box. */
#define MAX_EXACT_VERTICES 100000000

static const Geometry *geometry_of(const Scene *scene, size_t object)
{
    const int32_t index = scene->objects.items[object].geometry;
    return index < 0 ? NULL : &scene->geometries.items[index];
}

uint64_t scene_triangle_count(const Scene *scene)
{
    uint64_t count = 0;
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Geometry *geometry = geometry_of(scene, i);
        count += geometry ? geometry_triangle_count(geometry) : 0;
    }
    return count;
}

/* A mesh's loose vertices are not drawn, and so do not count. */
static Bounds transformed_bounds(const Geometry *geometry, const Transform *transform)
{
    const Vec3 *positions = (const Vec3 *)geometry->positions.items;
    const bool is_mesh = geometry->kind == GEOMETRY_MESH;
    const size_t count = geometry_domain_size(geometry, is_mesh ? DOMAIN_CORNER : DOMAIN_VERTEX);
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < count; i++) {
        const Vec3 position = positions[is_mesh ? geometry->corners.items[i] : i];
        bounds = bounds_grow(bounds, transform_point(transform, position));
    }
    return bounds;
}

/* A geometry that has been met lately: instances of a few kinds are often interleaved. */
typedef struct CachedBounds {
    const Geometry *geometry;
    bool has_box;
    Bounds box; /* In its own space. */
} CachedBounds;

static bool stays_within(const Geometry *geometry, const float row[4], float low, float high)
{
    const Vec3 *positions = (const Vec3 *)geometry->positions.items;
    const Vec3 direction = {row[0], row[1], row[2]};
    int is_within = true;
    for (size_t i = 0; i < geometry->positions.count / 3; i++) {
        const float place = vec3_dot(direction, positions[i]) + row[3];
        is_within &= (place >= low) & (place <= high);
    }
    return is_within;
}

/* `around` holds the instance. Its vertices are tested only along the axes where that sticks out,
 * which is far quicker than to bound them. */
static bool is_inside(const Geometry *geometry, const Transform *transform, Bounds around,
                      Bounds outer, size_t *visited)
{
    bool is_within = true;
    for (int axis = 0; is_within && axis < 3; axis++) {
        const float low = vec3_component(outer.low, axis);
        const float high = vec3_component(outer.high, axis);
        if (!(vec3_component(around.low, axis) >= low &&
              vec3_component(around.high, axis) <= high)) {
            *visited += geometry->positions.count / 3;
            is_within = stays_within(geometry, transform->m[axis], low, high);
        }
    }
    return is_within;
}

/* Of one vertex of each object. Most instances lie within these, and then need no closer look. */
static Bounds inner_bounds(const Scene *scene)
{
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Geometry *geometry = geometry_of(scene, i);
        if (geometry && geometry->corners.count) {
            const Vec3 vertex = ((const Vec3 *)geometry->positions.items)[*geometry->corners.items];
            bounds = bounds_grow(bounds, transform_point(&scene->objects.items[i].tfm, vertex));
        }
    }
    return bounds;
}

Bounds scene_bounds(const Scene *scene)
{
    const Transform identity = transform_identity();
    Bounds bounds = inner_bounds(scene);
    size_t visited = 0;
    CachedBounds cache[1024] = {0};
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        const Geometry *geometry = geometry_of(scene, i);
        if (!geometry) {
            continue;
        }
        const size_t vertices = MAX(geometry->corners.count, geometry->radii.count);
        CachedBounds *cached = &cache[(size_t)object->geometry % COUNT_OF(cache)];
        if (cached->geometry != geometry) {
            *cached = (CachedBounds){.geometry = geometry};
        } else {
            cached->box = cached->has_box ? cached->box : transformed_bounds(geometry, &identity);
            cached->has_box = true;
            const Bounds around = transform_bounds(&object->tfm, cached->box);
            if (visited + vertices > MAX_EXACT_VERTICES) {
                bounds = bounds_merge(bounds, around);
                continue;
            }
            if (is_inside(geometry, &object->tfm, around, bounds, &visited)) {
                continue;
            }
        }
        visited += vertices;
        bounds = bounds_merge(bounds, transformed_bounds(geometry, &object->tfm));
    }
    return bounds;
}

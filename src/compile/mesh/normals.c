/* Weighs polygons' normals by their angles (Thürmer and Wüthrich 1998). */
#include "compile/mesh/normals.h"

#include "compiled/stored.h"

#include <stdio.h>

/* Newell's method, which suits any polygon. */
Vec3 polygon_normal(const float *positions, const uint32_t *corners, uint32_t size)
{
    Vec3 sum = {0};
    for (uint32_t i = 2; i < size; i++) {
        const Vec3 first = vector_at(positions, corners[0]);
        sum = vec3_add(sum, vec3_cross(vec3_subtract(vector_at(positions, corners[i - 1]), first),
                                       vec3_subtract(vector_at(positions, corners[i]), first)));
    }
    return vec3_normalize(sum);
}

static Vec3 edge_direction(const float *positions, uint32_t from, uint32_t to)
{
    return vec3_normalize(vec3_subtract(vector_at(positions, to), vector_at(positions, from)));
}

static void add_polygon(const float *positions, const float *sharpness, const uint32_t *corners,
                        uint32_t size, Vec3 *sums)
{
    const Vec3 normal = polygon_normal(positions, corners, size);
    Vec3 arriving = edge_direction(positions, corners[size - 1], corners[0]);
    for (uint32_t i = 0; i < size; i++) {
        const Vec3 leaving = edge_direction(positions, corners[i], corners[(i + 1) % size]);
        const float angle = acosf(MAX(MIN(-vec3_dot(arriving, leaving), 1), -1));
        Vec3 *sum = &sums[corners[i]];
        if (!sharpness || sharpness[corners[i]] < FULL_SHARPNESS || vec3_dot(*sum, *sum) == 0) {
            *sum = vec3_add(*sum, vec3_scale(normal, angle));
        }
        arriving = leaving;
    }
}

static bool add_normals(Geometry *mesh, const char *name, const float *positions, Error *error)
{
    Attribute *added = attribute_add(&mesh->attributes, name, DOMAIN_VERTEX, 3, error);
    if (!added || !ARRAY_RESIZE(&added->values, mesh->positions.count, error)) {
        return false;
    }
    Vec3 *normals = (Vec3 *)added->values.items;
    const uint32_t *corners = mesh->corners.items;
    for (size_t face = 0; face < mesh->face_sizes.count;
         corners += mesh->face_sizes.items[face++]) {
        add_polygon(positions, mesh->creases.vertex_sharpness.items, corners,
                    mesh->face_sizes.items[face], normals);
    }
    for (size_t i = 0; i < mesh->positions.count / 3; i++) {
        normals[i] = vec3_normalize(normals[i]);
    }
    return true;
}

bool mesh_add_weighted_normals(Geometry *mesh, Error *error)
{
    const size_t floats = mesh->positions.count;
    bool ok = add_normals(mesh, ATTRIBUTE_NORMAL, mesh->positions.items, error);
    for (size_t step = 0; ok && step * floats < mesh->motion.count; step++) {
        char name[32];
        snprintf(name, sizeof name, ATTRIBUTE_NORMAL ":%zu", step);
        ok = add_normals(mesh, name, mesh->motion.items + step * floats, error);
    }
    return ok;
}

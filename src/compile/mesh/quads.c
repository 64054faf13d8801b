/* Cuts each quad from its first corner to its third, unless that would fold it. */
#include "compile/mesh/quads.h"

#include "compiled/stored.h"

#include <string.h>

static bool would_fold(const Geometry *mesh, const uint32_t corners[4])
{
    Vec3 spokes[3];
    for (int i = 0; i < 3; i++) {
        spokes[i] = vec3_subtract(vector_at(mesh->positions.items, corners[i + 1]),
                                  vector_at(mesh->positions.items, corners[0]));
    }
    return vec3_dot(vec3_cross(spokes[0], spokes[1]), vec3_cross(spokes[2], spokes[1])) > 0;
}

/* These work in place and from the end, in arrays that have grown. An item has `size` bytes. */
static void spread_corners(const ByteArray *folds, void *items, size_t size)
{
    static const uint8_t sources[2][6] = {{0, 1, 2, 0, 2, 3}, {0, 1, 3, 1, 2, 3}};
    char *bytes = items;
    for (size_t quad = folds->count; quad--;) {
        char old[4 * sizeof(float[4])];
        memcpy(old, bytes + 4 * quad * size, 4 * size);
        for (size_t i = 0; i < 6; i++) {
            memcpy(bytes + (6 * quad + i) * size, old + sources[folds->items[quad]][i] * size,
                   size);
        }
    }
}

static void spread_faces(size_t triangles, void *items, size_t size)
{
    for (size_t i = triangles; i-- > 1;) {
        memcpy((char *)items + i * size, (char *)items + i / 2 * size, size);
    }
}

static bool split_attribute(const ByteArray *folds, Attribute *attribute, Error *error)
{
    FloatArray *values = &attribute->values;
    const size_t size = (size_t)attribute->components * sizeof(float);
    const bool is_of_faces = attribute->domain == DOMAIN_FACE;
    if (!is_of_faces && attribute->domain != DOMAIN_CORNER) {
        return true;
    }
    if (!ARRAY_EXTEND(values, is_of_faces ? values->count : values->count / 2, error)) {
        return false;
    }
    if (is_of_faces) {
        spread_faces(2 * folds->count, values->items, size);
    } else {
        spread_corners(folds, values->items, size);
    }
    return true;
}

bool mesh_split_quads(Geometry *mesh, Error *error)
{
    const size_t quads = mesh->face_sizes.count;
    ByteArray folds = {0};
    bool ok = ARRAY_RESIZE(&folds, quads, error) &&
              ARRAY_EXTEND(&mesh->corners, 2 * quads, error) &&
              ARRAY_EXTEND(&mesh->face_sizes, quads, error) &&
              ARRAY_EXTEND(&mesh->face_shaders, mesh->face_shaders.count, error) &&
              ARRAY_EXTEND(&mesh->face_smooth, mesh->face_smooth.count, error);
    for (size_t i = 0; ok && i < quads; i++) {
        folds.items[i] = would_fold(mesh, mesh->corners.items + 4 * i);
        mesh->face_sizes.items[2 * i] = mesh->face_sizes.items[2 * i + 1] = 3;
    }
    if (ok) {
        spread_corners(&folds, mesh->corners.items, sizeof(uint32_t));
        spread_faces(mesh->face_shaders.count, mesh->face_shaders.items, sizeof(uint32_t));
        spread_faces(mesh->face_smooth.count, mesh->face_smooth.items, sizeof(uint8_t));
    }
    for (size_t i = 0; ok && i < mesh->attributes.count; i++) {
        ok = split_attribute(&folds, &mesh->attributes.items[i], error);
    }
    ARRAY_FREE(&folds);
    return ok;
}

static void turn_quad(void *items, size_t quad, size_t size)
{
    char *corners = (char *)items + 4 * quad * size;
    char first[sizeof(float[4])];
    memcpy(first, corners, size);
    memmove(corners, corners + size, 3 * size);
    memcpy(corners + 3 * size, first, size);
}

static void shorten_diagonal(Geometry *mesh, size_t quad)
{
    const uint32_t *corners = mesh->corners.items + 4 * quad;
    float lengths[2];
    for (int i = 0; i < 2; i++) {
        lengths[i] = vec3_length(vec3_subtract(vector_at(mesh->positions.items, corners[i]),
                                               vector_at(mesh->positions.items, corners[i + 2])));
    }
    if (lengths[1] >= 0.999f * lengths[0]) { /* Rounding must not decide for a rectangle. */
        return;
    }
    turn_quad(mesh->corners.items, quad, sizeof *corners);
    for (size_t i = 0; i < mesh->attributes.count; i++) {
        const Attribute *attribute = &mesh->attributes.items[i];
        if (attribute->domain == DOMAIN_CORNER) {
            turn_quad(attribute->values.items, quad, (size_t)attribute->components * sizeof(float));
        }
    }
}

void mesh_shorten_diagonals(Geometry *mesh)
{
    for (size_t quad = 0; quad < mesh->face_sizes.count; quad++) {
        shorten_diagonal(mesh, quad);
    }
}

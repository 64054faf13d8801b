/* Completes a mesh's normals, and triangulates it with its attributes. */
#include "formats/mesh/polygons.h"

#include "formats/mesh/triangulate.h"

#include <string.h>

bool polygons_take_attribute(Geometry *mesh, const char *name, AttributeDomain domain,
                             int components, FloatArray *values, Error *error)
{
    if (!values->count) {
        return true;
    }
    Attribute *attribute = attribute_add(&mesh->attributes, name, domain, components, error);
    if (attribute) {
        attribute->values = *values;
        *values = (FloatArray){0};
    }
    return attribute != NULL;
}

static void linearize_colors(const Attribute *colors)
{
    for (size_t i = 0; colors && i < colors->values.count; i++) {
        float *value = &colors->values.items[i];
        if (i % 4 < 3) {
            *value = *value < 0.04045f ? *value / 12.92f : powf((*value + 0.055f) / 1.055f, 2.4f);
        }
    }
}

static bool is_missing(Vec3 normal)
{
    return normal.x == 0 && normal.y == 0 && normal.z == 0;
}

/* Zero where there is no direction. */
static Vec3 direction_of(Vec3 vector)
{
    const float length = vec3_length(vector);
    return isnormal(length) ? vec3_scale(vector, 1 / length) : (Vec3){0, 0, 0};
}

static Vec3 edge_of(const Geometry *mesh, uint32_t from, uint32_t to)
{
    const Vec3 *positions = (const Vec3 *)mesh->positions.items;
    return vec3_subtract(positions[to], positions[from]);
}

static Vec3 face_normal(const Geometry *mesh, const uint32_t *face, size_t size)
{
    Vec3 sum = {0, 0, 0};
    for (size_t i = 2; i < size; i++) {
        sum = vec3_add(
            sum, vec3_cross(edge_of(mesh, face[0], face[i - 1]), edge_of(mesh, face[0], face[i])));
    }
    return direction_of(sum);
}

static bool is_smooth(const Geometry *mesh, size_t face)
{
    return mesh->face_smooth.count ? mesh->face_smooth.items[face] : mesh->smooth;
}

/* Each smooth face counts by its angle at the vertex (Thurmer and Wuthrich 1998), as in Blender. */
static void sum_vertex_normals(const Geometry *mesh, Vec3 *sums)
{
    const uint32_t *face = mesh->corners.items;
    for (size_t f = 0; f < mesh->face_sizes.count; face += mesh->face_sizes.items[f++]) {
        const size_t size = is_smooth(mesh, f) ? mesh->face_sizes.items[f] : 0;
        const Vec3 normal = face_normal(mesh, face, size);
        for (size_t i = 0; i < size; i++) {
            const float cosine =
                vec3_dot(direction_of(edge_of(mesh, face[i], face[(i + 1) % size])),
                         direction_of(edge_of(mesh, face[i], face[(i + size - 1) % size])));
            const float angle = acosf(fminf(fmaxf(cosine, -1), 1));
            sums[face[i]] = vec3_add(sums[face[i]], vec3_scale(normal, angle));
        }
    }
}

static bool complete_normals(const Geometry *mesh, Error *error)
{
    const Attribute *attribute = attribute_find(&mesh->attributes, ATTRIBUTE_NORMAL);
    Vec3 *normals = attribute ? (Vec3 *)attribute->values.items : NULL;
    bool any_is_missing = false;
    for (size_t i = 0; normals && i < attribute->values.count / 3; i++) {
        any_is_missing |= is_missing(normals[i]);
    }
    Vec3 *sums = any_is_missing ? NEW(Vec3, mesh->positions.count / 3, error) : NULL;
    if (!sums) {
        return !any_is_missing;
    }
    sum_vertex_normals(mesh, sums);
    for (size_t f = 0, corner = 0; f < mesh->face_sizes.count; f++) {
        const size_t size = mesh->face_sizes.items[f];
        const Vec3 flat = face_normal(mesh, mesh->corners.items + corner, size);
        for (const size_t end = corner + size; corner < end; corner++) {
            const uint32_t vertex = mesh->corners.items[corner];
            Vec3 *normal = &normals[attribute->domain == DOMAIN_CORNER ? corner : vertex];
            if (is_missing(*normal)) {
                const Vec3 smooth = direction_of(sums[vertex]);
                *normal = is_smooth(mesh, f) && !is_missing(smooth) ? smooth : flat;
            }
        }
    }
    memory_free(sums);
    return true;
}

/* Gives each triangle's face, and its three corners, as indices into the mesh's. */
static bool list_triangles(const Geometry *mesh, UintArray *faces, UintArray *corners, Error *error)
{
    bool ok = true;
    for (uint32_t f = 0, first = 0; ok && f < mesh->face_sizes.count; f++) {
        const uint32_t size = mesh->face_sizes.items[f];
        const size_t before = corners->count;
        ok = triangulate((const Vec3 *)mesh->positions.items, mesh->corners.items + first, size,
                         corners, error);
        for (size_t i = before; ok && i < corners->count; i++) {
            corners->items[i] += first;
            ok = i % 3 || ARRAY_PUSH(faces, f, error);
        }
        first += size;
    }
    return ok;
}

/* Replaces an array, unless it is empty, by its items of `width` elements at the `chosen` places.
 */
static bool gather(void *items, size_t *count, size_t *capacity, size_t size, size_t width,
                   const UintArray *chosen, Error *error)
{
    char *before = NULL;
    memcpy(&before, items, sizeof before);
    char *after = *count ? memory_new(chosen->count, size * width, error) : NULL;
    if (!after) {
        return !*count;
    }
    for (size_t i = 0; i < chosen->count; i++) {
        memcpy(after + i * size * width, before + chosen->items[i] * size * width, size * width);
    }
    memory_free(before);
    memcpy(items, &after, sizeof after);
    *count = *capacity = chosen->count * width;
    return true;
}

static bool cut_into_triangles(Geometry *mesh, Error *error)
{
    if (mesh->corners.count == 3 * mesh->face_sizes.count) {
        return true;
    }
    UintArray faces = {0}, corners = {0};
    bool ok = list_triangles(mesh, &faces, &corners, error) &&
              gather(ARRAY_PARTS(&mesh->corners), 1, &corners, error) &&
              gather(ARRAY_PARTS(&mesh->face_shaders), 1, &faces, error) &&
              gather(ARRAY_PARTS(&mesh->face_smooth), 1, &faces, error) &&
              ARRAY_RESIZE(&mesh->face_sizes, faces.count, error);
    for (size_t i = 0; ok && i < faces.count; i++) {
        mesh->face_sizes.items[i] = 3;
    }
    for (size_t i = 0; ok && i < mesh->attributes.count; i++) {
        Attribute *attribute = &mesh->attributes.items[i];
        ok =
            attribute->domain != DOMAIN_CORNER ||
            gather(ARRAY_PARTS(&attribute->values), (size_t)attribute->components, &corners, error);
    }
    ARRAY_FREE(&faces);
    ARRAY_FREE(&corners);
    return ok;
}

bool polygons_finish(const Model *model, Geometry *mesh, Error *error)
{
    linearize_colors(attribute_find(&mesh->attributes, COLOR_ATTRIBUTE));
    if (!geometry_validate(mesh, error)) {
        error_prefix(error, "%s: ", model->path);
        return false;
    }
    return complete_normals(mesh, error) && cut_into_triangles(mesh, error);
}

bool polygons_place(Scene *scene, size_t geometry, const char *name, Transform place, Error *error)
{
    if (!scene->geometries.items[geometry].corners.count) {
        return true;
    }
    Object *object = scene_add_object(scene, error);
    if (!object) {
        return false;
    }
    object->geometry = (int32_t)geometry;
    object->tfm = place;
    return field_parse(field_find(object_fields, "name"), object, name, error);
}

bool polygons_warn_of_lines(const Model *model, Error *error)
{
    return log_warning(model->log, error, "%s: points and lines have no area, and are not drawn",
                       model->path);
}

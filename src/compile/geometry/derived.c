/* Computes missing attributes: normals, tangents, curve lengths, random numbers and motion. */
#include "compile/geometry/derived.h"

#include "compile/geometry/primitives.h"
#include "compile/mesh/normals.h"
#include "compile/mesh/tangents.h"
#include "compiled/stored.h"

/* The normal that shading uses at each polygon corner. */
static Vec3 *corner_normals(const Geometry *mesh, Error *error)
{
    const Attribute *given = attribute_find(&mesh->attributes, ATTRIBUTE_NORMAL);
    Vec3 *computed = mesh_vertex_normals(mesh, mesh->positions.items, error);
    Vec3 *normals = computed ? NEW(Vec3, mesh->corners.count, error) : NULL;
    size_t corner = 0;
    for (size_t face = 0; normals && face < mesh->face_sizes.count; face++) {
        const uint32_t size = mesh->face_sizes.items[face];
        const Vec3 flat = polygon_normal(mesh->positions.items, mesh->corners.items + corner, size);
        for (const size_t end = corner + size; corner < end; corner++) {
            const uint32_t vertex = mesh->corners.items[corner];
            if (!face_is_smooth(mesh, face)) {
                normals[corner] = flat;
            } else if (given) {
                normals[corner] = vec3_normalize(vector_at(
                    given->values.items, given->domain == DOMAIN_CORNER ? corner : vertex));
            } else {
                normals[corner] = computed[vertex];
            }
        }
    }
    memory_free(computed);
    return normals;
}

static bool derive_normals(const Geometry *mesh, Attribute *made, Error *error)
{
    *made = (Attribute){.domain = DOMAIN_CORNER, .components = 3};
    Vec3 *normals = corner_normals(mesh, error);
    const bool ok = normals && ARRAY_APPEND(&made->values, normals, 3 * mesh->corners.count, error);
    memory_free(normals);
    return ok;
}

/* The UV map whose tangents `name` names, or NULL. */
static const Attribute *map_of_tangents(const Geometry *mesh, const char *name)
{
    for (size_t i = 0; i < mesh->attributes.count; i++) {
        const Attribute *map = &mesh->attributes.items[i];
        const size_t length = strlen(map->name);
        if (map->components >= 2 && map->domain >= DOMAIN_VERTEX &&
            !strncmp(name, map->name, length) && !strcmp(name + length, ATTRIBUTE_TANGENT_SUFFIX)) {
            return map;
        }
    }
    return NULL;
}

static bool derive_tangents(const Geometry *mesh, const Attribute *map, Attribute *made,
                            Error *error)
{
    *made = (Attribute){.domain = DOMAIN_CORNER, .components = 4};
    Vec3 *normals = corner_normals(mesh, error);
    const bool ok = normals && mesh_tangents(mesh, normals, map, &made->values, error);
    memory_free(normals);
    return ok;
}

/* Each curve's length, or the share of it that lies before each vertex. */
static bool derive_lengths(const Geometry *curves, bool of_vertices, Attribute *made, Error *error)
{
    *made = (Attribute){.domain = of_vertices ? DOMAIN_VERTEX : DOMAIN_FACE, .components = 1};
    if (!ARRAY_RESIZE(&made->values, geometry_domain_size(curves, made->domain), error)) {
        return false;
    }
    size_t first = 0;
    for (size_t curve = 0; curve < curves->face_sizes.count; curve++) {
        const size_t end = first + curves->face_sizes.items[curve];
        float length = 0;
        for (size_t i = first + 1; i < end; i++) {
            length += vec3_length(vec3_subtract(vector_at(curves->positions.items, i),
                                                vector_at(curves->positions.items, i - 1)));
            made->values.items[of_vertices ? i : curve] = length;
        }
        for (size_t i = first; of_vertices && length > 0 && i < end; i++) {
            made->values.items[i] /= length;
        }
        first = end;
    }
    return true;
}

static uint32_t rotate_left(uint32_t x, int bits)
{
    return x << bits | x >> (32 - bits);
}

/* Jenkins' lookup3 of the pair (index, 0), which is the number that Blender gives each curve. */
static float element_random(uint32_t index)
{
    static const int shifts[] = {14, 11, 25, 16, 4, 14, 24};
    const uint32_t start = 0xdeadbeefU + (2 << 2) + 13;
    uint32_t words[3] = {start + index, start, start};
    for (int i = 0; i < 7; i++) {
        const uint32_t other = words[(i + 1) % 3];
        words[(i + 2) % 3] = (words[(i + 2) % 3] ^ other) - rotate_left(other, shifts[i]);
    }
    return (float)words[2] * 0x1p-32f;
}

static bool derive_random(const Geometry *geometry, Attribute *made, Error *error)
{
    *made = (Attribute){.domain = DOMAIN_FACE, .components = 1};
    if (!ARRAY_RESIZE(&made->values, geometry_domain_size(geometry, DOMAIN_FACE), error)) {
        return false;
    }
    for (size_t i = 0; i < made->values.count; i++) {
        made->values.items[i] = element_random((uint32_t)i);
    }
    return true;
}

static bool derive_motion_offsets(const Geometry *geometry, bool is_after, Attribute *made,
                                  Error *error)
{
    const size_t floats = geometry->positions.count;
    const float *moved = geometry->motion.items + (is_after ? geometry->motion.count - floats : 0);
    *made = (Attribute){.domain = DOMAIN_VERTEX, .components = 3};
    if (!ARRAY_RESIZE(&made->values, floats, error)) {
        return false;
    }
    for (size_t i = 0; i < floats; i++) {
        made->values.items[i] = moved[i] - geometry->positions.items[i];
    }
    return true;
}

bool derive_attribute(const Compiler *compiler, const ShapeBuild *build, uint id, const char *name,
                      Attribute *made, Error *error)
{
    const Geometry *geometry = build_geometry(build);
    const bool displaces = shape_displaces(compiler, build);
    /* Where the surface stays put, the kernel finds these from the point's own position. */
    if ((id == ATTR_GENERATED && (displaces || build->vertex_steps)) ||
        (id == ATTR_UNDISPLACED_POSITION && displaces)) {
        *made = (Attribute){.domain = DOMAIN_VERTEX, .components = 3};
        return ARRAY_APPEND(&made->values, geometry->positions.items, geometry->positions.count,
                            error);
    }
    if ((id == ATTR_SHIFT_BEFORE || id == ATTR_SHIFT_AFTER) && geometry->motion.count) {
        return derive_motion_offsets(geometry, id == ATTR_SHIFT_AFTER, made, error);
    }
    if (id == ATTR_UNDISPLACED_NORMAL && displaces) {
        return derive_normals(geometry, made, error);
    }
    if (geometry->kind == GEOMETRY_MESH) {
        const Attribute *map = map_of_tangents(geometry, name);
        return (!map && id != ATTR_UV_TANGENT) || derive_tangents(geometry, map, made, error);
    }
    if (geometry->kind == GEOMETRY_CURVES &&
        (id == ATTR_CURVE_INTERCEPT || id == ATTR_CURVE_LENGTH)) {
        return derive_lengths(geometry, id == ATTR_CURVE_INTERCEPT, made, error);
    }
    return id != ATTR_RANDOM_PER_ELEMENT || derive_random(geometry, made, error);
}

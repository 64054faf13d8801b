/* The attributes of geometry, and the validation of its arrays and indices. */
#include "scene/geometry.h"

#include "scene/number.h"

#include <string.h>

#define REFUSE(error, ...) FAIL(error, CLEAVE_ERROR_INPUT, __VA_ARGS__)

Geometry geometry_empty(GeometryKind kind)
{
    return (Geometry){.kind = kind, .dicing_rate = 1, .max_subdivisions = 12, .ribbon_pieces = 4};
}

const Attribute *attribute_find(const AttributeArray *attributes, const char *name)
{
    for (size_t i = 0; i < attributes->count; i++) {
        if (strcmp(attributes->items[i].name, name) == 0) {
            return &attributes->items[i];
        }
    }
    return NULL;
}

Attribute *attribute_add(AttributeArray *attributes, const char *name, AttributeDomain domain,
                         int components, Error *error)
{
    Attribute *attribute = (Attribute *)attribute_find(attributes, name);
    if (!attribute) {
        const Attribute added = {.name = string_copy(name, error)};
        if (!added.name || !ARRAY_PUSH(attributes, added, error)) {
            memory_free(added.name);
            return NULL;
        }
        attribute = &ARRAY_LAST(attributes);
    }
    attribute->domain = domain;
    attribute->components = components;
    ARRAY_FREE(&attribute->values);
    return attribute;
}

void attributes_release(AttributeArray *attributes)
{
    for (size_t i = 0; i < attributes->count; i++) {
        memory_free(attributes->items[i].name);
        ARRAY_FREE(&attributes->items[i].values);
    }
    ARRAY_FREE(attributes);
}

size_t geometry_triangle_count(const Geometry *geometry)
{
    return geometry->kind == GEOMETRY_MESH
               ? geometry->corners.count - 2 * geometry->face_sizes.count
               : 0;
}

size_t geometry_domain_size(const Geometry *geometry, AttributeDomain domain)
{
    const size_t vertices = geometry->positions.count / 3;
    switch (domain) {
    case DOMAIN_FACE:
        return geometry->kind == GEOMETRY_POINTS ? vertices : geometry->face_sizes.count;
    case DOMAIN_VERTEX:
        return vertices;
    case DOMAIN_CORNER:
        return geometry->corners.count;
    default:
        return 1;
    }
}

static bool check_floats(const char *what, const FloatArray *floats, size_t wanted, Error *error)
{
    if (floats->count != wanted) {
        return REFUSE(error, "%s: %zu numbers are given, but %zu are needed", what, floats->count,
                      wanted);
    }
    if (!floats_check_finite(floats->items, floats->count, error)) {
        error_prefix(error, "%s: ", what);
        return false;
    }
    return true;
}

static bool check_indices(const char *kind, const UintArray *indices, size_t limit, Error *error)
{
    for (size_t i = 0; i < indices->count; i++) {
        if (indices->items[i] >= limit) {
            return REFUSE(error, "%s index %u (entry %zu) is out of range: there are only %zu",
                          kind, indices->items[i], i, limit);
        }
    }
    return true;
}

static bool check_vertices(const Geometry *geometry, Error *error)
{
    const size_t vertices = geometry_domain_size(geometry, DOMAIN_VERTEX);
    const size_t floats = geometry->positions.count;
    if (floats % 3) {
        return REFUSE(error, "positions: %zu numbers are not three for each vertex", floats);
    }
    const size_t steps = floats ? geometry->motion.count / floats : 0;
    if (steps * floats != geometry->motion.count || steps == 1) {
        return REFUSE(error, "motion: %zu numbers are not two or more copies of the %zu positions",
                      geometry->motion.count, vertices);
    }
    if (!check_floats("positions", &geometry->positions, floats, error) ||
        !check_floats("motion", &geometry->motion, steps * floats, error) ||
        !check_floats("radii", &geometry->radii, geometry->kind == GEOMETRY_MESH ? 0 : vertices,
                      error)) {
        return false;
    }
    for (size_t i = 0; i < geometry->radii.count; i++) {
        if (geometry->radii.items[i] < 0) {
            return REFUSE(error, "radius %zu is negative: %g", i, geometry->radii.items[i]);
        }
    }
    return true;
}

static bool check_faces(const Geometry *geometry, Error *error)
{
    const bool is_mesh = geometry->kind == GEOMETRY_MESH;
    const char *face = is_mesh ? "polygon" : "curve";
    const uint32_t min_size = is_mesh ? 3 : 2;
    const size_t vertices = geometry_domain_size(geometry, DOMAIN_VERTEX);
    size_t sum = 0;
    for (size_t i = 0; i < geometry->face_sizes.count; i++) {
        const uint32_t size = geometry->face_sizes.items[i];
        if (size < min_size) {
            return REFUSE(error, "%s %zu has %u vertices, but needs at least %u", face, i, size,
                          min_size);
        }
        sum += size;
    }
    const size_t given = geometry->kind == GEOMETRY_CURVES ? vertices : geometry->corners.count;
    if (sum != given) {
        return REFUSE(error, "the %ss' sizes add up to %zu, but %zu %s are given", face, sum, given,
                      is_mesh ? "vertex indices" : "vertices");
    }
    return check_indices("vertex", &geometry->corners, is_mesh ? vertices : 0, error);
}

static bool check_per_face(const Geometry *geometry, const char *what, size_t count, Error *error)
{
    const size_t faces = geometry_domain_size(geometry, DOMAIN_FACE);
    return count == 0 || count == faces ||
           REFUSE(error, "%zu %s are given for %zu faces", count, what, faces);
}

static bool check_sharpness(const char *what, const FloatArray *values, size_t wanted, Error *error)
{
    for (size_t i = 0; i < values->count; i++) {
        if (values->items[i] < 0) {
            return REFUSE(error, "%s %zu is negative: %g", what, i, values->items[i]);
        }
    }
    return check_floats(what, values, wanted, error);
}

static bool check_creases(const Geometry *geometry, Error *error)
{
    const Creases *creases = &geometry->creases;
    const size_t vertices = geometry_domain_size(geometry, DOMAIN_VERTEX);
    if (creases->edges.count % 2) {
        return REFUSE(error, "creases: %zu indices are not two for each edge",
                      creases->edges.count);
    }
    return check_indices("a crease's vertex", &creases->edges, vertices, error) &&
           check_sharpness("crease sharpness", &creases->edge_sharpness, creases->edges.count / 2,
                           error) &&
           check_sharpness("vertex sharpness", &creases->vertex_sharpness,
                           creases->vertex_sharpness.count ? vertices : 0, error);
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* What the renderer expects of the attributes that it gives a meaning; NULL when it is met. */
static const char *unmet_layout(const Attribute *attribute)
{
    const bool per_vertex = attribute->domain == DOMAIN_VERTEX;
    const bool per_corner = attribute->domain == DOMAIN_CORNER;
    if (strcmp(attribute->name, ATTRIBUTE_NORMAL) == 0 &&
        (attribute->components != 3 || !(per_vertex || per_corner))) {
        return "three numbers for each vertex or corner";
    }
    if (strcmp(attribute->name, ATTRIBUTE_UV) == 0 && attribute->components != 2) {
        return "two components";
    }
    if (strcmp(attribute->name, ATTRIBUTE_GENERATED) == 0 && attribute->components != 3) {
        return "three components";
    }
    if (ends_with(attribute->name, ATTRIBUTE_TANGENT_SUFFIX) &&
        (attribute->components != 4 || !per_corner)) {
        return "four numbers for each corner";
    }
    return attribute->components < 1 || attribute->components > 4 ? "one to four components" : NULL;
}

bool attribute_validate(const Geometry *geometry, const Attribute *attribute, Error *error)
{
    const char *shape = unmet_layout(attribute);
    if (shape) {
        return REFUSE(error, "%s must have %s", attribute->name, shape);
    }
    if (attribute->domain == DOMAIN_CORNER && geometry->kind != GEOMETRY_MESH) {
        return REFUSE(error, "%s: only meshes have corners", attribute->name);
    }
    const size_t elements = geometry_domain_size(geometry, attribute->domain);
    return check_floats(attribute->name, &attribute->values,
                        elements * (size_t)attribute->components, error);
}

bool geometry_validate(const Geometry *geometry, Error *error)
{
    if (!geometry->shaders.count) {
        return REFUSE(error, "the geometry has no shader");
    }
    bool ok = check_vertices(geometry, error) && check_faces(geometry, error) &&
              check_creases(geometry, error) &&
              check_per_face(geometry, "shader indices", geometry->face_shaders.count, error) &&
              check_per_face(geometry, "smoothness flags", geometry->face_smooth.count, error) &&
              check_indices("shader", &geometry->face_shaders, geometry->shaders.count, error);
    for (size_t i = 0; ok && i < geometry->attributes.count; i++) {
        ok = attribute_validate(geometry, &geometry->attributes.items[i], error);
    }
    return ok;
}

void geometry_release(Geometry *geometry)
{
    memory_free(geometry->name);
    ARRAY_FREE(&geometry->positions);
    ARRAY_FREE(&geometry->radii);
    ARRAY_FREE(&geometry->motion);
    ARRAY_FREE(&geometry->face_sizes);
    ARRAY_FREE(&geometry->corners);
    ARRAY_FREE(&geometry->shaders);
    ARRAY_FREE(&geometry->face_shaders);
    ARRAY_FREE(&geometry->face_smooth);
    ARRAY_FREE(&geometry->creases.edges);
    ARRAY_FREE(&geometry->creases.edge_sharpness);
    ARRAY_FREE(&geometry->creases.vertex_sharpness);
    attributes_release(&geometry->attributes);
    for (size_t i = 0; i < geometry->volume.grids.count; i++) {
        grid_release(&geometry->volume.grids.items[i]);
    }
    ARRAY_FREE(&geometry->volume.grids);
    *geometry = (Geometry){0};
}

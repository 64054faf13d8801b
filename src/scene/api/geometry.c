/* The public API's functions that make geometry and attributes from strided arrays. */
#include "base/sized.h"
#include "scene/api/item.h"
#include "scene/ranges.h"

#include <string.h>

/* Fills an empty array with `count` elements of `width` items each; NULL data leaves it empty. */
#define GATHER(array, source, elements, width, error)     \
    (!(source).data ||                                    \
     (ARRAY_RESIZE(array, (elements) * (width), error) && \
      gather((array)->items, source, elements, (width) * sizeof *(array)->items)))

static bool gather(void *target, cleave_array source, size_t count, size_t size)
{
    const size_t stride = source.stride ? source.stride : size;
    for (size_t i = 0; i < count; i++) {
        memcpy((char *)target + i * size, (const char *)source.data + i * stride, size);
    }
    return true;
}

static bool gather_shaders(const Scene *scene, const cleave_geometry *from, Geometry *to,
                           Error *error)
{
    if (!from->shader_count || !from->shaders) {
        return ARRAY_PUSH(&to->shaders, SHADER_DEFAULT_SURFACE, error);
    }
    for (size_t i = 0; i < from->shader_count; i++) {
        ItemRef shader;
        if (!item_unpack(scene, from->shaders[i], KIND(PRIM_SHADER), "a shader", &shader, error) ||
            !ARRAY_PUSH(&to->shaders, (uint32_t)shader.index, error)) {
            return false;
        }
    }
    return true;
}

static bool gather_faces(const cleave_geometry *from, Geometry *to, Error *error)
{
    if (to->kind == GEOMETRY_POINTS) {
        return true;
    }
    if (!GATHER(&to->face_sizes, from->face_sizes, from->face_count, 1, error)) {
        return false;
    }
    if (to->kind == GEOMETRY_CURVES) {
        return true;
    }
    if (!ARRAY_RESIZE(&to->face_sizes, from->face_count, error)) {
        return false;
    }
    size_t corners = 0;
    for (size_t i = 0; i < from->face_count; i++) {
        to->face_sizes.items[i] = from->face_sizes.data ? to->face_sizes.items[i] : 3;
        corners += to->face_sizes.items[i];
    }
    return GATHER(&to->corners, from->corners, corners, 1, error) &&
           GATHER(&to->face_smooth, from->face_smooth, from->face_count, 1, error);
}

static bool gather_creases(const cleave_geometry *from, Geometry *to, Error *error)
{
    if ((unsigned)from->uv_smoothing > CLEAVE_UV_LINEAR_ALL || from->crease_count > INT32_MAX ||
        (from->crease_count && !from->crease_edges.data)) {
        return MISUSE(error, "the geometry's UV smoothing or its creases are invalid");
    }
    to->uv_smoothing = (UvSmoothing)from->uv_smoothing;
    to->rounds_corners = from->rounds_corners;
    Creases *creases = &to->creases;
    return GATHER(&creases->edges, from->crease_edges, from->crease_count, 2, error) &&
           GATHER(&creases->edge_sharpness, from->crease_sharpness, from->crease_count, 1, error) &&
           GATHER(&creases->vertex_sharpness, from->vertex_sharpness, from->vertex_count, 1, error);
}

/* Release `to` after a failure. */
static bool build_geometry(const Scene *scene, const cleave_geometry *given, Geometry *to,
                           Error *error)
{
    static const GeometryKind kinds[] = {GEOMETRY_MESH, GEOMETRY_CURVES, GEOMETRY_CURVES,
                                         GEOMETRY_POINTS, GEOMETRY_CURVES};
    cleave_geometry from;
    *to = (Geometry){0};
    if (!sized_read(&from, sizeof from, given, error)) {
        return false;
    }
    if ((size_t)from.shape >= COUNT_OF(kinds) ||
        (unsigned)from.subdivision > CLEAVE_SUBDIVISION_CATMULL_CLARK || !(from.dicing_rate >= 0) ||
        from.motion_steps > MAX_MOTION_STEPS ||
        MAX(from.vertex_count, from.face_count) > UINT32_MAX) {
        return MISUSE(error,
                      "the geometry's shape, subdivision, dicing rate or a count is invalid");
    }
    if (from.dicing_length < 0 || !isfinite(from.dicing_length)) {
        return MISUSE(error, "the geometry's dicing length is negative or not finite");
    }
    if (from.vertex_count && !from.positions.data) {
        return MISUSE(error, "the geometry has vertices but no positions");
    }
    *to = geometry_empty(kinds[from.shape]);
    to->curve_shape = from.shape == CLEAVE_SHAPE_RIBBONS         ? CURVES_RIBBON
                      : from.shape == CLEAVE_SHAPE_LINEAR_CURVES ? CURVES_LINEAR
                                                                 : CURVES_ROUND;
    to->smooth = from.smooth;
    to->subdivision = to->kind == GEOMETRY_MESH ? (Subdivision)from.subdivision : SUBDIVISION_NONE;
    to->dicing_rate = from.dicing_rate > 0 ? from.dicing_rate : to->dicing_rate;
    to->dicing_length = from.dicing_length;
    return GATHER(&to->positions, from.positions, from.vertex_count, 3, error) &&
           GATHER(&to->radii, from.radii, from.vertex_count, 1, error) &&
           GATHER(&to->motion, from.motion, from.motion_steps * from.vertex_count, 3, error) &&
           gather_faces(&from, to, error) && gather_shaders(scene, &from, to, error) &&
           GATHER(&to->face_shaders, from.face_shaders, geometry_domain_size(to, DOMAIN_FACE), 1,
                  error) &&
           gather_creases(&from, to, error) && geometry_validate(to, error);
}

cleave_item cleave_add_geometry(cleave_scene *scene, const cleave_geometry *geometry,
                                cleave_error *error)
{
    if (!scene) {
        return MISUSE(error, "the scene is NULL");
    }
    Geometry built;
    if (!build_geometry(scene, geometry, &built, error) ||
        !ARRAY_PUSH(&scene->geometries, built, error)) {
        geometry_release(&built);
        return 0;
    }
    scene->revisions[PART_GEOMETRIES]++;
    return item_pack(PRIM_GEOMETRY, scene->geometries.count - 1, 0);
}

bool cleave_replace_geometry(cleave_scene *scene, cleave_item item, const cleave_geometry *geometry,
                             cleave_error *error)
{
    ItemRef target;
    if (!item_unpack(scene, item, KIND(PRIM_GEOMETRY), "a geometry", &target, error)) {
        return false;
    }
    Geometry built;
    if (!build_geometry(scene, geometry, &built, error)) {
        geometry_release(&built);
        return false;
    }
    Geometry *old = &scene->geometries.items[target.index];
    built.name = old->name;
    old->name = NULL;
    geometry_release(old);
    *old = built;
    scene->revisions[PART_GEOMETRIES]++;
    return true;
}

bool cleave_set_attribute(cleave_scene *scene, cleave_item item, const char *name,
                          cleave_domain domain, int components, cleave_array values,
                          cleave_error *error)
{
    ItemRef target;
    if (!item_unpack(scene, item, KIND(PRIM_GEOMETRY) | KIND(PRIM_OBJECT),
                     "a geometry or an object", &target, error)) {
        return false;
    }
    const bool is_object = target.kind == PRIM_OBJECT;
    if (!name || components < 1 || components > 4 ||
        (unsigned)domain > (is_object ? CLEAVE_PER_OBJECT : CLEAVE_PER_CORNER)) {
        return MISUSE(error, "an attribute needs a name, a domain that the item has, and 1 to 4 "
                             "components");
    }
    Geometry none = {0};
    Geometry *geometry = is_object ? &none : &scene->geometries.items[target.index];
    AttributeArray *attributes =
        is_object ? &scene->objects.items[target.index].attributes : &geometry->attributes;
    Attribute built = {
        .name = (char *)name, .domain = (AttributeDomain)domain, .components = components};
    const bool ok = GATHER(&built.values, values, geometry_domain_size(geometry, built.domain),
                           (size_t)components, error) &&
                    attribute_validate(geometry, &built, error);
    Attribute *added = ok ? attribute_add(attributes, name, built.domain, components, error) : NULL;
    if (!added) {
        ARRAY_FREE(&built.values);
        return false;
    }
    added->values = built.values;
    scene->revisions[is_object ? PART_OBJECTS : PART_GEOMETRIES]++;
    return true;
}

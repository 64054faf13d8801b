/* Meshes, curves and points, and their named attributes. */
#include "formats/xml/reader.h"
#include "scene/ranges.h"

#include <string.h>

#define MIN_DICING_RATE 0.1f /* As in Cycles. */

/* `shaders` lists names split by spaces; without it the geometry takes the state's shader. */
static bool read_shaders(XmlReader *reader, XmlElement *element, const XmlScope *scope,
                         Geometry *geometry)
{
    const char *list = element_take(element, "shaders");
    if (!list) {
        return ARRAY_PUSH(&geometry->shaders, scope->shader, reader->error);
    }
    char *names = string_copy(list, reader->error);
    char *rest = NULL;
    bool ok = names != NULL;
    for (char *name = ok ? strtok_r(names, " ", &rest) : NULL; ok && name;
         name = strtok_r(NULL, " ", &rest)) {
        size_t index = 0;
        ok = reader_look_up(reader, &reader->shaders, "shader", name, &index) &&
             ARRAY_PUSH(&geometry->shaders, (uint32_t)index, reader->error);
    }
    memory_free(names);
    return ok;
}

Geometry *declare_geometry(XmlReader *reader, XmlElement *element, XmlScope *scope,
                           GeometryKind kind)
{
    scope->content = CONTENT_GEOMETRY_ATTRIBUTES;
    scope->subject = reader->scene->geometries.count;
    Geometry *geometry = scene_add_geometry(reader->scene, kind, reader->error);
    if (!geometry) {
        return NULL;
    }
    const char *name = element_take(element, "name");
    if (name) {
        geometry->name = string_copy(name, reader->error);
        if (!geometry->name ||
            !name_map_set(&reader->geometries, name, scope->subject, reader->error)) {
            return NULL;
        }
    }
    return read_shaders(reader, element, scope, geometry) ? geometry : NULL;
}

static Geometry *begin_geometry(XmlReader *reader, XmlElement *element, XmlScope *scope,
                                GeometryKind kind)
{
    Geometry *geometry = declare_geometry(reader, element, scope, kind);
    const bool ok = geometry && element_floats(reader, element, "P", 3, &geometry->positions) &&
                    element_floats(reader, element, "motion", 3, &geometry->motion) &&
                    element_indices(reader, element, "face_shaders", &geometry->face_shaders);
    return ok ? geometry : NULL;
}

static bool end_geometry(XmlReader *reader, const XmlScope *scope, const Geometry *geometry)
{
    if (geometry->motion.count > geometry->positions.count * MAX_MOTION_STEPS) {
        return REFUSE(reader, "motion: the limit is %d steps", MAX_MOTION_STEPS);
    }
    return geometry_validate(geometry, reader->error) &&
           place_geometry(reader, scope, scope->subject);
}

/* The XML attribute `source`, if it is there, becomes the geometry's attribute `name`. */
static bool read_values(XmlReader *reader, XmlElement *element, const char *source,
                        Geometry *geometry, const char *name, AttributeDomain domain,
                        int components)
{
    if (!element_take(element, source)) {
        return true;
    }
    Attribute *attribute =
        attribute_add(&geometry->attributes, name, domain, components, reader->error);
    return attribute &&
           element_floats(reader, element, source, (size_t)components, &attribute->values);
}

static bool join_tangents(XmlReader *reader, Geometry *mesh, const FloatArray *directions,
                          const FloatArray *signs)
{
    const size_t corners = mesh->corners.count;
    if (directions->count != 3 * corners || (signs->count && signs->count != corners)) {
        return REFUSE(reader, "%zu tangents and %zu signs are given for %zu corners",
                      directions->count / 3, signs->count, corners);
    }
    Attribute *joined = attribute_add(&mesh->attributes, ATTRIBUTE_UV ATTRIBUTE_TANGENT_SUFFIX,
                                      DOMAIN_CORNER, 4, reader->error);
    if (!joined || !ARRAY_RESIZE(&joined->values, 4 * corners, reader->error)) {
        return false;
    }
    for (size_t i = 0; i < corners; i++) {
        memcpy(&joined->values.items[4 * i], &directions->items[3 * i], sizeof(Vec3));
        joined->values.items[4 * i + 3] = signs->count ? signs->items[i] : 1;
    }
    return true;
}

static bool read_tangents(XmlReader *reader, XmlElement *element, Geometry *mesh)
{
    FloatArray directions = {0};
    FloatArray signs = {0};
    const bool ok =
        element_floats(reader, element, "tangent", 3, &directions) &&
        element_floats(reader, element, "tangent_sign", 1, &signs) &&
        ((!directions.count && !signs.count) || join_tangents(reader, mesh, &directions, &signs));
    ARRAY_FREE(&directions);
    ARRAY_FREE(&signs);
    return ok;
}

static bool read_smoothness(XmlReader *reader, XmlElement *element, Geometry *mesh)
{
    UintArray flags = {0};
    const bool ok = element_indices(reader, element, "face_smooth", &flags) &&
                    ARRAY_RESIZE(&mesh->face_smooth, flags.count, reader->error);
    for (size_t i = 0; ok && i < flags.count; i++) {
        mesh->face_smooth.items[i] = flags.items[i] != 0;
    }
    ARRAY_FREE(&flags);
    return ok;
}

static bool read_creases(XmlReader *reader, XmlElement *element, Geometry *mesh)
{
    int32_t boundary = 0;
    int32_t maps = UV_LINEAR_BOUNDARIES;
    Creases *creases = &mesh->creases;
    const bool ok =
        element_choice(reader, element, "boundary_interpolation", "edge_and_corner|edge_only",
                       &boundary) &&
        element_choice(reader, element, "fvar_interpolation",
                       "boundaries|none|corners_only|corners_plus1|corners_plus2|all", &maps) &&
        element_indices(reader, element, "crease_edges", &creases->edges) &&
        element_floats(reader, element, "crease_sharpness", 1, &creases->edge_sharpness) &&
        element_floats(reader, element, "vertex_sharpness", 1, &creases->vertex_sharpness);
    mesh->rounds_corners = boundary != 0;
    mesh->uv_smoothing = (UvSmoothing)maps;
    return ok;
}

static bool read_subdivision(XmlReader *reader, XmlElement *element, const XmlScope *scope,
                             Geometry *mesh)
{
    int32_t scheme = SUBDIVISION_NONE;
    float rate = scope->dicing_rate;
    const bool ok =
        element_choice(reader, element, "subdivision", "none|linear|catmull-clark", &scheme) &&
        element_numbers(reader, element, "dicing_rate", &rate, 1) &&
        element_numbers(reader, element, "dicing_length", &mesh->dicing_length, 1) &&
        element_integer(reader, element, "max_subdivisions", 0, 16, &mesh->max_subdivisions) &&
        element_integer(reader, element, "subdivision_levels", 0, 16, &mesh->subdivision_levels);
    mesh->subdivision = (Subdivision)scheme;
    mesh->dicing_rate = MAX(rate, MIN_DICING_RATE);
    if (ok && mesh->dicing_length < 0) {
        return REFUSE(reader, "dicing_length: %g is negative", mesh->dicing_length);
    }
    if (ok && mesh->subdivision_levels && mesh->subdivision != SUBDIVISION_CATMULL_CLARK) {
        return REFUSE(reader, "subdivision_levels needs subdivision=\"catmull-clark\"");
    }
    return ok && read_creases(reader, element, mesh);
}

bool read_mesh(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    Geometry *mesh = begin_geometry(reader, element, scope, GEOMETRY_MESH);
    if (!mesh) {
        return false;
    }
    mesh->smooth = scope->smooth;
    return element_indices(reader, element, "nverts", &mesh->face_sizes) &&
           element_indices(reader, element, "verts", &mesh->corners) &&
           read_values(reader, element, "N", mesh, ATTRIBUTE_NORMAL, DOMAIN_VERTEX, 3) &&
           read_values(reader, element, "corner_N", mesh, ATTRIBUTE_NORMAL, DOMAIN_CORNER, 3) &&
           read_values(reader, element, "UV", mesh, ATTRIBUTE_UV, DOMAIN_CORNER, 2) &&
           read_tangents(reader, element, mesh) && read_smoothness(reader, element, mesh) &&
           read_subdivision(reader, element, scope, mesh) && end_geometry(reader, scope, mesh);
}

/* One radius stands for all. */
static bool read_radii(XmlReader *reader, XmlElement *element, Geometry *geometry)
{
    FloatArray *radii = &geometry->radii;
    if (!element_require(reader, element, "radius") ||
        !element_floats(reader, element, "radius", 1, radii)) {
        return false;
    }
    if (radii->count == 1) {
        if (!ARRAY_RESIZE(radii, geometry_domain_size(geometry, DOMAIN_VERTEX), reader->error)) {
            return false;
        }
        for (size_t i = 1; i < radii->count; i++) {
            radii->items[i] = radii->items[0];
        }
    }
    return true;
}

bool read_curves(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    int32_t shape = CURVES_ROUND;
    Geometry *curves = begin_geometry(reader, element, scope, GEOMETRY_CURVES);
    if (!curves || !element_choice(reader, element, "shape", "round|ribbon|linear", &shape) ||
        !element_integer(reader, element, "pieces", 1, 32, &curves->ribbon_pieces)) {
        return false;
    }
    curves->curve_shape = (CurveShape)shape;
    return element_indices(reader, element, "nverts", &curves->face_sizes) &&
           read_radii(reader, element, curves) && end_geometry(reader, scope, curves);
}

bool read_points(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    Geometry *points = begin_geometry(reader, element, scope, GEOMETRY_POINTS);
    return points && read_radii(reader, element, points) && end_geometry(reader, scope, points);
}

static bool read_geometry_attribute(XmlReader *reader, XmlElement *element, const XmlScope *scope,
                                    const char *name, int components)
{
    Geometry *geometry = &reader->scene->geometries.items[scope->subject];
    if (geometry->attributes.count >= MAX_ATTRIBUTES) {
        return REFUSE(reader, "the limit is %d attributes", MAX_ATTRIBUTES);
    }
    int32_t domain = DOMAIN_VERTEX;
    int32_t blend = 0;
    if (!element_choice(reader, element, "domain", "constant|face|vertex|corner", &domain) ||
        !element_choice(reader, element, "blend", "linear|srgb", &blend) ||
        !read_values(reader, element, "values", geometry, name, (AttributeDomain)domain,
                     components)) {
        return false;
    }
    Attribute *attribute = (Attribute *)attribute_find(&geometry->attributes, name);
    attribute->blends_srgb = blend;
    return (!blend || components == 4 || REFUSE(reader, "blend: srgb needs four components")) &&
           attribute_validate(geometry, attribute, reader->error);
}

bool read_attribute(XmlReader *reader, XmlElement *element, XmlScope *scope)
{
    const bool of_geometry = scope->content == CONTENT_GEOMETRY_ATTRIBUTES;
    scope->content = CONTENT_NOTHING;
    int components = 1;
    const char *name = element_require(reader, element, "name");
    if (!name || !element_require(reader, element, "values") ||
        !element_integer(reader, element, "components", 1, 4, &components)) {
        return false;
    }
    if (of_geometry) {
        return read_geometry_attribute(reader, element, scope, name, components);
    }
    FloatArray values = {0};
    const bool ok = element_floats(reader, element, "values", (size_t)components, &values) &&
                    add_object_attribute(reader, scope, name, components, &values);
    ARRAY_FREE(&values);
    return ok;
}

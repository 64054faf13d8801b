#include "compile/geometry/attributes.h"

#include "compile/geometry/derived.h"
#include "compile/stored.h"
#include "kernel/data/packing.h"

static const char *attribute_name(const Compiler *compiler, uint id)
{
    static const char *const standard[ATTR_NAMED] = {
        [ATTR_UV] = ATTRIBUTE_UV,
        [ATTR_UV_TANGENT] = (ATTRIBUTE_UV ATTRIBUTE_TANGENT_SUFFIX),
        [ATTR_GENERATED] = ATTRIBUTE_GENERATED,
        [ATTR_UNDISPLACED_POSITION] = "undisplaced",
        [ATTR_UNDISPLACED_NORMAL] = "undisplaced_N",
        [ATTR_POINTINESS] = "pointiness",
        [ATTR_RANDOM_PER_ISLAND] = "random_per_island",
        [ATTR_CURVE_INTERCEPT] = "curve_intercept",
        [ATTR_CURVE_LENGTH] = "curve_length",
        [ATTR_RANDOM_PER_ELEMENT] = "random",
        [ATTR_SHIFT_BEFORE] = "motion_shift_before",
        [ATTR_SHIFT_AFTER] = "motion_shift_after",
    };
    return id < ATTR_NAMED ? standard[id]
                           : compiler->summaries.attribute_names.items[id - ATTR_NAMED];
}

/* The element of an attribute at one corner of a triangle. */
static const float *corner_value(const Geometry *mesh, const Attribute *attribute,
                                 const FanWalk *walk, int corner)
{
    const size_t elements[] = {[DOMAIN_CONSTANT] = 0,
                               [DOMAIN_FACE] = walk->face,
                               [DOMAIN_VERTEX] = mesh->corners.items[walk->corners[corner]],
                               [DOMAIN_CORNER] = walk->corners[corner]};
    return attribute->values.items + elements[attribute->domain] * (size_t)attribute->components;
}

/* Polygons have become triangles, so values on faces and corners are dealt out to those. */
static bool spread_over_triangles(const Geometry *mesh, const Attribute *attribute,
                                  const AttributeEntry *entry, FloatArray *values, Error *error)
{
    for (FanWalk walk = {0}; fan_next(mesh, &walk);) {
        for (int corner = 0; corner < (entry->domain == PER_CORNER ? 3 : 1); corner++) {
            const float *value = corner_value(mesh, attribute, &walk, corner);
            for (uint i = 0; i < entry->components; i++) {
                if (!ARRAY_PUSH(values, value[MIN((int)i, attribute->components - 1)], error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static uint kernel_domain(const Geometry *geometry, Domain domain)
{
    const uint domains[] = {[DOMAIN_CONSTANT] = PER_OBJECT,
                            [DOMAIN_FACE] =
                                geometry->kind == GEOMETRY_CURVES ? PER_CURVE : PER_PRIMITIVE,
                            [DOMAIN_VERTEX] = PER_VERTEX,
                            [DOMAIN_CORNER] = PER_CORNER};
    return domains[domain];
}

static bool store_attribute(ShapeBuild *build, uint id, const Attribute *attribute, Error *error)
{
    const Geometry *geometry = build_geometry(build);
    if (!ARRAY_RESIZE(&build->values, (build->values.count + 1) & ~(size_t)1, error)) {
        return false;
    }
    AttributeEntry entry = {id, kernel_domain(geometry, attribute->domain),
                            (uint)attribute->components, (uint)build->values.count};
    const bool is_mesh = geometry->kind == GEOMETRY_MESH;
    if (is_mesh && id == ATTR_UV) { /* Always in the one form that the kernel reads quickly. */
        entry.domain = PER_CORNER;
        entry.components = 2;
        build->uv = entry.offset;
    }
    const bool spreads = is_mesh && (entry.domain == PER_CORNER || entry.domain == PER_PRIMITIVE);
    return ARRAY_PUSH(&build->entries, entry, error) &&
           (spreads ? spread_over_triangles(geometry, attribute, &entry, &build->values, error)
                    : ARRAY_APPEND(&build->values, attribute->values.items, attribute->values.count,
                                   error));
}

static bool gather_one(const Compiler *compiler, ShapeBuild *build, uint id, Error *error)
{
    for (size_t i = 0; i < build->entries.count; i++) {
        if (build->entries.items[i].id == id) {
            return true;
        }
    }
    const char *name = attribute_name(compiler, id);
    const Attribute *given = attribute_find(&build_geometry(build)->attributes, name);
    if (given) {
        return store_attribute(build, id, given, error);
    }
    Attribute made = {0};
    const bool ok = derive_attribute(compiler, build, id, name, &made, error) &&
                    (!made.values.count || store_attribute(build, id, &made, error));
    ARRAY_FREE(&made.values);
    return ok;
}

/* A displaced mesh gets new normals, at its vertices. */
static bool gather_corner_normals(const Compiler *compiler, ShapeBuild *build, bool instanced,
                                  Error *error)
{
    const Geometry *mesh = build_geometry(build);
    const Attribute *normals = attribute_find(&mesh->attributes, ATTRIBUTE_NORMAL);
    if (mesh->kind != GEOMETRY_MESH || !normals || normals->domain != DOMAIN_CORNER ||
        shape_displaces(compiler, build)) {
        return true;
    }
    const Transform to_object =
        instanced ? transform_identity()
                  : load_transform(&compiler->out->objects.items[build->object].to_object);
    build->corner_normals = (uint)build->values.count;
    for (FanWalk walk = {0}; fan_next(mesh, &walk);) {
        for (int corner = 0; corner < 3; corner++) {
            const Vec3 n = transform_normal(&to_object,
                                            vector_at(normals->values.items, walk.corners[corner]));
            if (!ARRAY_PUSH(&build->values, float_of_bits(pack_normal(n.x, n.y, n.z)), error)) {
                return false;
            }
        }
    }
    return true;
}

bool gather_attributes(const Compiler *compiler, ShapeBuild *build, bool instanced, Error *error)
{
    build->uv = build->corner_normals = NONE;
    const UintArray *shaders = &build->source->shaders;
    for (size_t i = 0; i < shaders->count; i++) {
        const UintArray *wanted = &compiler->summaries.shaders.items[shaders->items[i]].attributes;
        for (size_t j = 0; j < wanted->count; j++) {
            if (!gather_one(compiler, build, wanted->items[j], error)) {
                return false;
            }
        }
    }
    /* Passes and baking read the UV map whether or not a shader does. */
    if ((compiler->options->film_features & (FEATURE_DATA_PASSES | FEATURE_BAKE)) &&
        !gather_one(compiler, build, ATTR_UV, error)) {
        return false;
    }
    if ((compiler->options->film_features & FEATURE_BAKE) &&
        compiler->options->film.offset[PASS_NORMAL] != NONE &&
        !gather_one(compiler, build, ATTR_UV_TANGENT, error)) {
        return false;
    }
    if (build->source->motion.count && compiler->options->film.offset[PASS_MOTION] != NONE &&
        (compiler->options->film_features & FEATURE_DATA_PASSES) &&
        !(gather_one(compiler, build, ATTR_SHIFT_BEFORE, error) &&
          gather_one(compiler, build, ATTR_SHIFT_AFTER, error))) {
        return false;
    }
    return gather_corner_normals(compiler, build, instanced, error);
}

static bool end_list(CompiledScene *out, Error *error)
{
    const AttributeEntry end = {.id = NONE};
    if (out->attribute_values.count >= NONE) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                    "the scene has over 4 billion attribute values");
    }
    return ARRAY_PUSH(&out->attributes, end, error);
}

bool append_shape_attributes(CompiledScene *out, ShapeBuild *build, Error *error)
{
    const size_t start = (out->attribute_values.count + 1) & ~(size_t)1;
    for (size_t i = 0; i < build->entries.count; i++) {
        build->entries.items[i].offset += (uint)start;
    }
    build->uv += build->uv == NONE ? 0 : (uint)start;
    build->corner_normals += build->corner_normals == NONE ? 0 : (uint)start;
    build->first_entry = (uint)out->attributes.count;
    const bool ok =
        ARRAY_RESIZE(&out->attribute_values, start, error) &&
        ARRAY_APPEND(&out->attribute_values, build->values.items, build->values.count, error) &&
        ARRAY_APPEND(&out->attributes, build->entries.items, build->entries.count, error) &&
        end_list(out, error);
    ARRAY_FREE(&build->values);
    return ok;
}

bool append_object_attributes(Compiler *compiler, const AttributeArray *attributes, uint *list,
                              Error *error)
{
    CompiledScene *out = compiler->out;
    if (!attributes->count) {
        return true;
    }
    *list = (uint)out->attributes.count;
    for (uint id = 0; id < ATTR_NAMED + compiler->summaries.attribute_names.count; id++) {
        const Attribute *attribute = attribute_find(attributes, attribute_name(compiler, id));
        if (!attribute) {
            continue;
        }
        const AttributeEntry entry = {id, PER_OBJECT, (uint)attribute->components,
                                      (uint)out->attribute_values.count};
        if (!ARRAY_PUSH(&out->attributes, entry, error) ||
            !ARRAY_APPEND(&out->attribute_values, attribute->values.items, entry.components,
                          error)) {
            return false;
        }
    }
    return end_list(out, error);
}

/* Finds the attributes that a shape's shaders and the passes read, and stores their values. */
#include "compile/geometry/attributes.h"

#include "compile/cache/compaction.h"
#include "compile/geometry/derived.h"
#include "compile/geometry/primitives.h"
#include "compiled/stored.h"
#include "kernel/data/packing.h"

const char *attribute_name(const Compiler *compiler, uint id)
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
        [ATTR_CURVE_NORMAL] = "curve_normal",
        [ATTR_RANDOM_PER_ELEMENT] = "random",
        [ATTR_SHIFT_BEFORE] = "motion_shift_before",
        [ATTR_SHIFT_AFTER] = "motion_shift_after",
    };
    return id < ATTR_NAMED ? standard[id]
                           : compiler->summaries.attribute_names.items[id - ATTR_NAMED];
}

/* The element of an attribute at one corner of a triangle. */
static const float *corner_value(const Geometry *mesh, const Attribute *attribute,
                                 const FanIterator *fan, int corner)
{
    const size_t elements[] = {[DOMAIN_CONSTANT] = 0,
                               [DOMAIN_FACE] = fan->face,
                               [DOMAIN_VERTEX] = mesh->corners.items[fan->corners[corner]],
                               [DOMAIN_CORNER] = fan->corners[corner]};
    return attribute->values.items + elements[attribute->domain] * (size_t)attribute->components;
}

/* Polygons have become triangles, so values on faces and corners are dealt out to those. */
static bool triangulate_attribute(const Geometry *mesh, const Attribute *attribute,
                                  const AttributeEntry *entry, FloatArray *values, Error *error)
{
    for (FanIterator fan = {0}; fan_next(mesh, &fan);) {
        for (int corner = 0; corner < (entry->domain == PER_CORNER ? 3 : 1); corner++) {
            const float *value = corner_value(mesh, attribute, &fan, corner);
            for (uint i = 0; i < entry->components; i++) {
                if (!ARRAY_PUSH(values, value[MIN((int)i, attribute->components - 1)], error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static uint kernel_domain(const Geometry *geometry, AttributeDomain domain)
{
    const uint domains[] = {[DOMAIN_CONSTANT] = PER_OBJECT,
                            [DOMAIN_FACE] =
                                geometry->kind == GEOMETRY_CURVES ? PER_CURVE : PER_PRIMITIVE,
                            [DOMAIN_VERTEX] = PER_VERTEX,
                            [DOMAIN_CORNER] = PER_CORNER};
    return domains[domain];
}

/* Pairs of floats are read as one. */
static bool pad_to_even(FloatArray *values, Error *error)
{
    return ARRAY_RESIZE(values, (values->count + 1) & ~(size_t)1, error);
}

static bool store_attribute(ShapeBuild *build, Shape *shape, uint place, const Attribute *attribute,
                            Error *error)
{
    const Geometry *geometry = build_geometry(build);
    if (!pad_to_even(&build->values, error)) {
        return false;
    }
    AttributeEntry entry = {place, kernel_domain(geometry, attribute->domain),
                            (uint)attribute->components, (uint)build->values.count};
    const bool is_mesh = geometry->kind == GEOMETRY_MESH;
    if (is_mesh && build->wanted.items[place] == ATTR_UV) { /* In the form that is read quickly. */
        entry.domain = PER_CORNER;
        entry.components = 2;
        shape->uv = entry.offset;
    }
    const bool spreads = is_mesh && (entry.domain == PER_CORNER || entry.domain == PER_PRIMITIVE);
    return ARRAY_PUSH(&shape->entries, entry, error) &&
           (spreads ? triangulate_attribute(geometry, attribute, &entry, &build->values, error)
                    : ARRAY_APPEND(&build->values, attribute->values.items, attribute->values.count,
                                   error));
}

static bool gather_one(const Compiler *compiler, ShapeBuild *build, Shape *shape, uint place,
                       Error *error)
{
    const uint id = build->wanted.items[place];
    const char *name = attribute_name(compiler, id);
    const Attribute *given = attribute_find(&build_geometry(build)->attributes, name);
    if (given) {
        return store_attribute(build, shape, place, given, error);
    }
    Attribute made = {0};
    const bool ok = derive_attribute(compiler, build, id, name, &made, error) &&
                    (!made.values.count || store_attribute(build, shape, place, &made, error));
    ARRAY_FREE(&made.values);
    return ok;
}

Vec3 *normal_changes(const ShapeBuild *build, Error *error)
{
    const Geometry *mesh = build_geometry(build);
    float *moved = NEW(float, mesh->positions.count, error);
    for (size_t i = 0; moved && i < mesh->positions.count; i++) {
        moved[i] = mesh->positions.items[i] + build->displaced.items[i];
    }
    Vec3 *before = moved ? mesh_vertex_normals(mesh, mesh->positions.items, error) : NULL;
    Vec3 *changes = before ? mesh_vertex_normals(mesh, moved, error) : NULL;
    for (size_t i = 0; changes && i < geometry_vertices(mesh); i++) {
        changes[i] = vec3_subtract(changes[i], before[i]);
    }
    memory_free(moved);
    memory_free(before);
    return changes;
}

/* Three for each triangle. `changes` may be NULL. */
static void pack_corner_normals(const Compiler *compiler, const ShapeBuild *build,
                                const Vec3 *changes, float *packed)
{
    const Geometry *mesh = build_geometry(build);
    const Attribute *normals = attribute_find(&mesh->attributes, ATTRIBUTE_NORMAL);
    const Transform to_object =
        build->instanced ? transform_identity()
                         : load_transform(&compiler->out->objects.items[build->object].to_object);
    for (FanIterator fan = {0}; fan_next(mesh, &fan);) {
        for (int corner = 0; corner < 3; corner++) {
            Vec3 n = vector_at(normals->values.items, fan.corners[corner]);
            if (changes) {
                n = vec3_add(vec3_normalize(n), changes[mesh->corners.items[fan.corners[corner]]]);
            }
            n = transform_normal(&to_object, n);
            *packed++ = float_of_bits(pack_normal(n.x, n.y, n.z));
        }
    }
}

/* They cannot move, so a displaced mesh that also deforms is shaded by its vertices' normals. */
static bool gather_corner_normals(const Compiler *compiler, ShapeBuild *build, Shape *shape,
                                  Error *error)
{
    const Geometry *mesh = build_geometry(build);
    const Attribute *normals = attribute_find(&mesh->attributes, ATTRIBUTE_NORMAL);
    if (mesh->kind != GEOMETRY_MESH || !normals || normals->domain != DOMAIN_CORNER ||
        (build->vertex_steps && shape_displaces(compiler, build))) {
        return true;
    }
    const size_t first = build->values.count;
    if (!ARRAY_RESIZE(&build->values, first + 3 * (size_t)shape->primitive_count, error)) {
        return false;
    }
    shape->corner_normals = (uint)first;
    pack_corner_normals(compiler, build, NULL, build->values.items + first);
    return true;
}

bool turn_corner_normals(const Compiler *compiler, const ShapeBuild *build, Error *error)
{
    CompiledScene *out = compiler->out;
    const Shape *shape = &out->shapes.items[build->shape];
    if (shape->corner_normals == NONE || !displacement_turns_normals(compiler->scene, build)) {
        return true;
    }
    Vec3 *changes = normal_changes(build, error);
    if (!changes) {
        return false;
    }
    const size_t first = shape->values.first + shape->corner_normals;
    PAGED_MARK_DIRTY(out, attribute_values, first);
    pack_corner_normals(compiler, build, changes, out->attribute_values.items + first);
    memory_free(changes);
    return true;
}

bool gather_attributes(const Compiler *compiler, ShapeBuild *build, Error *error)
{
    Shape *shape = &compiler->out->shapes.items[build->shape];
    shape->uv = shape->corner_normals = NONE;
    for (uint place = 0; place < build->wanted.count; place++) {
        if (!gather_one(compiler, build, shape, place, error)) {
            return false;
        }
    }
    return gather_corner_normals(compiler, build, shape, error) &&
           pad_to_even(&build->values, error);
}

static bool want(ShapeBuild *build, uint id, Error *error)
{
    for (size_t i = 0; i < build->wanted.count; i++) {
        if (build->wanted.items[i] == id) {
            return true;
        }
    }
    return ARRAY_PUSH(&build->wanted, id, error);
}

bool list_wanted_attributes(const Compiler *compiler, ShapeBuild *build, Error *error)
{
    const UintArray *shaders = &build->source->shaders;
    const ShaderSummaries *summaries = &compiler->summaries;
    for (size_t i = 0; i <= shaders->count; i++) {
        const UintArray *read = i < shaders->count
                                    ? &summaries->shaders.items[shaders->items[i]].attributes
                                    : &summaries->probed_attributes;
        for (size_t j = 0; j < read->count; j++) {
            if (!want(build, read->items[j], error)) {
                return false;
            }
        }
    }
    /* Passes and baking read the UV map whether or not a shader does. */
    const uint64_t features = compiler->options->film_features;
    const uint *passes = compiler->options->film.offset;
    const bool tangents = (features & FEATURE_BAKE) && passes[PASS_NORMAL] != NONE;
    const bool shifts = (features & FEATURE_DATA_PASSES) && passes[PASS_MOTION] != NONE &&
                        build->source->motion.count;
    return (!(features & (FEATURE_DATA_PASSES | FEATURE_BAKE)) || want(build, ATTR_UV, error)) &&
           (!tangents || want(build, ATTR_UV_TANGENT, error)) &&
           (!shifts ||
            (want(build, ATTR_SHIFT_BEFORE, error) && want(build, ATTR_SHIFT_AFTER, error)));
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
    Shape *shape = &out->shapes.items[build->shape];
    if (build->is_new) {
        shape->values = (Extent){out->attribute_values.count, build->values.count};
    }
    bool ok = ARRAY_APPEND(&out->attribute_values, build->values.items, build->values.count, error);
    ARRAY_FREE(&build->values);
    build->first_entry = (uint)out->attributes.count;
    for (size_t i = 0; ok && i < shape->entries.count; i++) {
        AttributeEntry entry = shape->entries.items[i];
        entry.id = build->wanted.items[entry.id];
        entry.offset += (uint)shape->values.first;
        ok = ARRAY_PUSH(&out->attributes, entry, error);
    }
    return ok && end_list(out, error);
}

static bool append_object_list(const Compiler *compiler, const AttributeArray *attributes,
                               uint *list, Error *error)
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

bool append_object_attributes(const Compiler *compiler, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < compiler->scene->objects.count; i++) {
        ok = append_object_list(compiler, &compiler->scene->objects.items[i].attributes,
                                &compiler->out->objects.items[i].own_attributes, error);
    }
    return ok;
}

/* Evaluates the displacement shaders at the vertices of new shapes, and moves those. */
#include "compile/geometry/displace.h"

#include "compile/cache/compaction.h"
#include "compile/geometry/attributes.h"
#include "compile/geometry/primitives.h"
#include "compiled/stored.h"

typedef ARRAY(ShaderQuery) QueryArray;

/* A vertex is displaced once, by the first displacing triangle that has it. */
static bool append_queries(const Compiler *compiler, const Shape *shape, uint object,
                           QueryArray *queries, Error *error)
{
    bool *asked = NEW(bool, shape->vertex_count, error);
    bool ok = asked != NULL;
    for (uint i = shape->first_primitive; ok && i < shape->first_primitive + shape->primitive_count;
         i++) {
        const Primitive *triangle = &compiler->out->primitives.items[i];
        const bool displaces =
            compiler->summaries.shaders.items[triangle->material & MATERIAL_SHADER].displaces;
        for (int corner = 0; ok && displaces && corner < 3; corner++) {
            const ShaderQuery query = {object, i, (float)(corner == 1), (float)(corner == 2)};
            bool *done = &asked[triangle->vertex[corner] - shape->first_vertex];
            ok = *done || ARRAY_PUSH(queries, query, error);
            *done = true;
        }
    }
    memory_free(asked);
    return ok;
}

static void store_displacement(const CompiledScene *out, ShapeBuild *build, ShaderQuery query,
                               Vec3 offset)
{
    const ObjectData *object = &out->objects.items[query.object];
    const Transform to_object = load_transform(&object->to_object);
    const Vec3 moved = transform_direction(&to_object, offset);
    const size_t vertex =
        out->primitives.items[query.primitive].vertex[(int)(query.u + 2 * query.v)] -
        object->first_vertex;
    if (isfinite(moved.x + moved.y + moved.z)) {
        memcpy(build->displaced.items + 3 * vertex, &moved, sizeof moved);
    }
}

/* The queries are in the order of the builds. */
static bool run_queries(const Compiler *compiler, ShapeBuild *builds, const QueryArray *queries,
                        Error *error)
{
    const ShaderEvaluator *evaluator = &compiler->options->evaluator;
    float *offsets = NEW(float, 3 * queries->count, error);
    compiled_commit(compiler->out);
    const bool ok = offsets && evaluator->run(evaluator->device, compiler->out, queries->items,
                                              queries->count, offsets, error);
    for (size_t i = 0; ok && i < queries->count; i++) {
        while (builds->object != queries->items[i].object) {
            builds++;
        }
        store_displacement(compiler->out, builds, queries->items[i], vector_at(offsets, i));
    }
    memory_free(offsets);
    return ok;
}

/* Whether its shaders need the frame of the surface as it was, for a bump or a normal map. */
static bool reads_old_frame(const ShapeBuild *build)
{
    bool reads = false;
    for (size_t i = 0; i < build->wanted.count; i++) {
        reads |= build->wanted.items[i] == ATTR_UNDISPLACED_NORMAL;
    }
    return reads;
}

/* A height adds to a tangent only along the old normal: as much as brings it into the new plane. */
static void tilt_tangent(float *stored, Vec3 before, Vec3 after)
{
    const Vec3 tangent = vector_at(stored, 0);
    const Vec3 tilted = vec3_normalize(vec3_subtract(vec3_scale(tangent, vec3_dot(before, after)),
                                                     vec3_scale(before, vec3_dot(tangent, after))));
    memcpy(stored, &tilted, sizeof tilted);
}

/* `tangents` has four floats for each corner of each triangle. */
static bool tilt_tangents(const ShapeBuild *build, float *tangents, Error *error)
{
    const Geometry *mesh = build_geometry(build);
    Vec3 *before = mesh_vertex_normals(mesh, mesh->positions.items, error);
    Vec3 *changes = before ? normal_changes(build, error) : NULL;
    for (FanIterator fan = {0}; changes && fan_next(mesh, &fan);) {
        for (int corner = 0; corner < 3; corner++, tangents += 4) {
            const uint32_t vertex = mesh->corners.items[fan.corners[corner]];
            tilt_tangent(tangents, before[vertex], vec3_add(before[vertex], changes[vertex]));
        }
    }
    const bool ok = changes != NULL;
    memory_free(before);
    memory_free(changes);
    return ok;
}

/* Normal maps lie on the displaced surface. Tangents that the scene gave stay as they are. */
static bool turn_tangents(const Compiler *compiler, const ShapeBuild *build, Error *error)
{
    CompiledScene *out = compiler->out;
    const Shape *shape = &out->shapes.items[build->shape];
    bool ok = true;
    if (!displacement_turns_normals(compiler->scene, build) || reads_old_frame(build)) {
        return true;
    }
    for (size_t i = 0; ok && i < shape->entries.count; i++) {
        const AttributeEntry *entry = &shape->entries.items[i];
        const char *name = attribute_name(compiler, build->wanted.items[entry->id]);
        /* Of what derive_attribute makes, only tangents have four components. */
        if (entry->components == 4 && !attribute_find(&build_geometry(build)->attributes, name)) {
            const size_t first = shape->values.first + entry->offset;
            PAGED_MARK_DIRTY(out, attribute_values, first);
            ok = tilt_tangents(build, out->attribute_values.items + first, error);
        }
    }
    return ok;
}

bool displace_shapes(Compiler *compiler, const ShapeBuilds *builds, Error *error)
{
    CompiledScene *out = compiler->out;
    QueryArray queries = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < builds->count; i++) {
        ShapeBuild *build = &builds->items[i];
        const Shape *shape = &out->shapes.items[build->shape];
        ok = !build->is_new || !shape_displaces(compiler, build) ||
             (ARRAY_RESIZE(&build->displaced, 3 * (size_t)shape->vertex_count, error) &&
              append_queries(compiler, shape, build->object, &queries, error));
    }
    ok = ok && (!queries.count || run_queries(compiler, builds->items, &queries, error));
    ARRAY_FREE(&queries);
    for (size_t i = 0; ok && i < builds->count; i++) {
        Shape *shape = &out->shapes.items[builds->items[i].shape];
        if (builds->items[i].displaced.count) {
            PAGED_MARK_DIRTY(out, vertices, shape->first_vertex);
            ok = fill_vertices(compiler, &builds->items[i], shape, error) &&
                 turn_corner_normals(compiler, &builds->items[i], error) &&
                 turn_tangents(compiler, &builds->items[i], error);
        }
    }
    return ok;
}

/* Lists the primitives of one BVH, and makes each one's record and bounds on demand. */
#include "compile/bvh/primitives.h"

#include "compile/bvh/curve.h"
#include "compile/geometry/primitives.h"
#include "compiled/stored.h"
#include "kernel/data/ray_flags.h"

/* What a primitive stands for. */
typedef struct PrimSource {
    const Shape *shape;
    uint object, primitive, piece;
    bool is_instance;
} PrimSource;

static bool add_run(BuildList *list, uint shape, uint object, Error *error)
{
    UintArray *prims = &list->run_of_prim;
    const Shape *of = &list->compiled->shapes.items[shape];
    const bool is_instance = of->instanced && object != NONE;
    const size_t count =
        is_instance ? of->bvh.root != NONE : (size_t)of->primitive_count * MAX(of->pieces, 1);
    const bool is_static = !is_instance && !of->vertex_steps;
    const BuildRun run = {.shift = of->first_primitive - (uint)prims->count,
                          .first = (uint)prims->count,
                          .shape = shape,
                          .object = object,
                          .is_instance = is_instance,
                          .is_static_triangles = is_static && of->kind == PRIMITIVE_TRIANGLE,
                          .is_static_curves =
                              is_static && of->kind == PRIMITIVE_CURVE && !of->pieces};
    list->pieces += of->pieces && !is_instance ? count : 0;
    list->instances += is_instance;
    list->has_static_curves |= run.is_static_curves;
    if (!ARRAY_EXTEND(prims, count, error)) {
        return false;
    }
    for (size_t i = prims->count - count; i < prims->count; i++) {
        prims->items[i] = (uint)list->runs.count;
    }
    return ARRAY_PUSH(&list->runs, run, error);
}

bool build_list_of_shape(const CompiledScene *compiled, uint shape, BuildList *list, Error *error)
{
    list->compiled = compiled;
    return add_run(list, shape, compiled->shapes.items[shape].owner, error);
}

bool build_list_of_top_level(const CompiledScene *compiled, double cover_budget, BuildList *list,
                             Error *error)
{
    list->compiled = compiled;
    list->is_top_level = true;
    bool ok = covers_create(compiled, cover_budget, &list->covers, error);
    for (uint object = 0; ok && object < compiled->objects.count; object++) {
        const uint index = compiled->shape_of_object.items[object];
        if (index != NONE && compiled->objects.items[object].visibility) {
            ok = add_run(list, index, object, error);
        }
    }
    return ok;
}

static PrimSource source_of(const BuildList *list, size_t index)
{
    const BuildRun *run = prim_run(list, index);
    const Shape *shape = &list->compiled->shapes.items[run->shape];
    if (shape->pieces && !run->is_instance) {
        const uint place = (uint)index - run->first;
        return (PrimSource){shape, run->object, shape->first_primitive + place / shape->pieces,
                            place % shape->pieces, false};
    }
    return (PrimSource){shape, run->object, (uint)index + run->shift, 0, run->is_instance};
}

BvhPrimitive prim_at(const BuildList *list, size_t index)
{
    const CompiledScene *out = list->compiled;
    const PrimSource source = source_of(list, index);
    const Shape *shape = source.shape;
    BvhPrimitive prim = {.primitive = source.is_instance ? shape->bvh.root : source.primitive,
                         .object = source.object,
                         .flags = !list->is_top_level
                                      ? RAY_VISIBILITY
                                      : out->objects.items[source.object].visibility};
    if (source.is_instance) {
        prim.flags |= PRIMITIVE_INSTANCE << PRIM_KIND_SHIFT;
        return prim;
    }
    const Primitive *primitive = &out->primitives.items[prim.primitive];
    prim.flags |= shape->kind << PRIM_KIND_SHIFT | (shape->vertex_steps ? PRIM_MOTION : 0) |
                  out->cache.shader_flags.items[primitive->material & MATERIAL_SHADER];
    if (shape->kind == PRIMITIVE_TRIANGLE) {
        prim.a = out->vertices.items[primitive->vertex[0]].position;
        prim.b = out->vertices.items[primitive->vertex[1]].position;
        prim.c = out->vertices.items[primitive->vertex[2]].position;
    } else if (shape->pieces) {
        pack_curve_piece(out, source.piece, &prim);
    } else if (shape->kind == PRIMITIVE_CURVE) {
        pack_curve_segment(out, shape, &prim);
    }
    return prim;
}

Bounds prim_bounds(const BuildList *list, size_t index)
{
    const PrimSource source = source_of(list, index);
    if (!source.is_instance && source.shape->pieces) {
        const BvhPrimitive piece = prim_at(list, index);
        return curve_piece_bounds(&piece);
    }
    if (!source.is_instance) {
        return primitive_bounds(list->compiled, source.shape, source.primitive);
    }
    return instance_bounds(list->compiled, &list->covers, source.object);
}

void build_list_release(BuildList *list)
{
    covers_release(&list->covers);
    memory_free(list->curves);
    ARRAY_FREE(&list->runs);
    ARRAY_FREE(&list->run_of_prim);
}

#include "compile/bvh/items.h"

#include "compile/bvh/strand.h"
#include "compile/geometry/objects.h"
#include "compile/geometry/primitives.h"
#include "compile/stored.h"
#include "kernel/data/ray_flags.h"

/* What an item stands for. */
typedef struct Subject {
    const Shape *shape;
    uint object, primitive;
    bool is_instance;
} Subject;

static bool add_run(ItemList *list, uint shape, uint object, size_t count, Error *error)
{
    UintArray *items = &list->run_of_item;
    const Shape *of = &list->compiled->shapes.items[shape];
    const bool is_instance = of->instanced && object != NONE;
    const bool is_still = !is_instance && !of->vertex_steps;
    const ItemRun run = {.shift = of->first_primitive - (uint)items->count,
                         .shape = shape,
                         .object = object,
                         .is_instance = is_instance,
                         .is_still_triangles = is_still && of->kind == PRIMITIVE_TRIANGLE,
                         .is_still_strands = is_still && of->kind == PRIMITIVE_CURVE};
    list->has_still_strands |= run.is_still_strands;
    if (!ARRAY_EXTEND(items, count, error)) {
        return false;
    }
    for (size_t i = items->count - count; i < items->count; i++) {
        items->items[i] = (uint)list->runs.count;
    }
    return ARRAY_PUSH(&list->runs, run, error);
}

bool items_of_shape(const CompiledScene *compiled, uint shape, ItemList *list, Error *error)
{
    list->compiled = compiled;
    return add_run(list, shape, NONE, compiled->shapes.items[shape].primitive_count, error);
}

bool items_of_top(const CompiledScene *compiled, ItemList *list, Error *error)
{
    list->compiled = compiled;
    bool ok = true;
    for (uint object = 0; ok && object < compiled->objects.count; object++) {
        const uint index = compiled->shape_of_object.items[object];
        if (index != NONE && compiled->objects.items[object].visibility) {
            const Shape *shape = &compiled->shapes.items[index];
            ok = add_run(list, index, object,
                         shape->instanced ? shape->tree.root != NONE : shape->primitive_count,
                         error);
        }
    }
    return ok;
}

static Subject subject_of(const ItemList *list, size_t index)
{
    const ItemRun *run = item_run(list, index);
    const Shape *shape = &list->compiled->shapes.items[run->shape];
    return (Subject){shape, run->object, (uint)index + run->shift, run->is_instance};
}

BvhItem item_at(const ItemList *list, size_t index)
{
    const CompiledScene *out = list->compiled;
    const Subject subject = subject_of(list, index);
    const Shape *shape = subject.shape;
    BvhItem item = {.primitive = subject.is_instance ? shape->tree.root : subject.primitive,
                    .object = subject.object,
                    .flags = subject.object == NONE
                                 ? RAY_VISIBILITY
                                 : out->objects.items[subject.object].visibility};
    if (subject.is_instance) {
        item.flags |= PRIMITIVE_INSTANCE << ITEM_KIND_SHIFT;
        return item;
    }
    const Primitive *primitive = &out->primitives.items[item.primitive];
    item.flags |= shape->kind << ITEM_KIND_SHIFT | (shape->vertex_steps ? ITEM_MOVES : 0) |
                  out->kept.shader_flags.items[primitive->material & MATERIAL_SHADER];
    if (shape->kind == PRIMITIVE_TRIANGLE) {
        item.a = out->vertices.items[primitive->vertex[0]].position;
        item.b = out->vertices.items[primitive->vertex[1]].position;
        item.c = out->vertices.items[primitive->vertex[2]].position;
    } else if (shape->kind == PRIMITIVE_CURVE) {
        describe_segment(out, shape, &item);
    }
    return item;
}

Bounds item_bounds(const ItemList *list, size_t index)
{
    const Subject subject = subject_of(list, index);
    if (!subject.is_instance) {
        return primitive_bounds(list->compiled, subject.shape, subject.primitive);
    }
    const Bounds bounds = object_bounds(list->compiled, subject.object);
    return bounds_widen(bounds, 0x1p-21f * (vec3_length(bounds.low) + vec3_length(bounds.high)));
}

void items_release(ItemList *list)
{
    memory_free(list->strands);
    ARRAY_FREE(&list->runs);
    ARRAY_FREE(&list->run_of_item);
}

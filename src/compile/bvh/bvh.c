#include "compile/bvh/bvh.h"

#include "base/parallel.h"
#include "compile/bvh/builder.h"
#include "compile/bvh/strand.h"
#include "compile/geometry/objects.h"
#include "compile/geometry/primitives.h"
#include "compile/stored.h"
#include "kernel/data/ray_flags.h"

/* Spatial splits take about this long a primitive on one core, and save a fifth or so of the
 * render. */
#define SPLIT_SECONDS 1e-6
#define SPLIT_SAVING 0.2
/* Trees that are kept are given up for split ones only if that repays itself this many times. */
#define REBUILD_MARGIN 4

typedef struct ItemList {
    ARRAY(BvhItem) items;
    ARRAY(Bounds) bounds;
} ItemList;

typedef struct Builder {
    CompiledScene *out;
    RTCDevice device;
    ItemList list;
} Builder;

static bool list_shape(Builder *builder, const Shape *shape, uint object, uint visibility,
                       Error *error)
{
    const CompiledScene *out = builder->out;
    for (uint index = shape->first_primitive;
         index < shape->first_primitive + shape->primitive_count; index++) {
        const Primitive *primitive = &out->primitives.items[index];
        BvhItem item = {.primitive = index,
                        .object = object,
                        .flags =
                            visibility | shape->kind << ITEM_KIND_SHIFT |
                            (shape->vertex_steps ? ITEM_MOVES : 0) |
                            out->kept.shader_flags.items[primitive->material & MATERIAL_SHADER]};
        if (shape->kind == PRIMITIVE_TRIANGLE) {
            item.a = out->vertices.items[primitive->vertex[0]].position;
            item.b = out->vertices.items[primitive->vertex[1]].position;
            item.c = out->vertices.items[primitive->vertex[2]].position;
        } else if (shape->kind == PRIMITIVE_CURVE) {
            describe_segment(out, shape, &item);
        }
        if (!ARRAY_PUSH(&builder->list.items, item, error) ||
            !ARRAY_PUSH(&builder->list.bounds, primitive_bounds(out, shape, index), error)) {
            return false;
        }
    }
    return true;
}

static bool list_object(Builder *builder, uint object, Error *error)
{
    const CompiledScene *out = builder->out;
    const uint shape = out->shape_of_object.items[object];
    const uint visibility = out->objects.items[object].visibility;
    if (shape == NONE || !visibility) {
        return true;
    }
    if (!out->shapes.items[shape].instanced) {
        return list_shape(builder, &out->shapes.items[shape], object, visibility, error);
    }
    const BvhItem item = {.primitive = out->shapes.items[shape].tree.root,
                          .object = object,
                          .flags = visibility | PRIMITIVE_INSTANCE << ITEM_KIND_SHIFT};
    const Bounds bounds = object_bounds(out, object);
    const float rounding = 0x1p-21f * (vec3_length(bounds.low) + vec3_length(bounds.high));
    return item.primitive == NONE ||
           (ARRAY_PUSH(&builder->list.items, item, error) &&
            ARRAY_PUSH(&builder->list.bounds, bounds_widen(bounds, rounding), error));
}

/* Builds a tree of what has been listed, and empties the list. */
static bool build_listed(Builder *builder, BvhTree *tree, Error *error)
{
    ItemList *list = &builder->list;
    const BvhInput input = {list->items.items, list->bounds.items, list->items.count,
                            builder->out->kept.trees_are_split};
    list->items.count = list->bounds.count = 0;
    builder->out->work.trees++;
    return bvh_build(builder->device, &input, builder->out, tree, error);
}

/* An unused shape gets a tree too, so that the trees stay in order if it comes back. */
static bool build_trees(Builder *builder, Error *error)
{
    CompiledScene *out = builder->out;
    uint deepest = 0;
    for (size_t i = 0; i < out->shapes.count; i++) {
        Shape *shape = &out->shapes.items[i];
        if (shape->instanced && !shape->tree.is_built &&
            !(list_shape(builder, shape, NONE, RAY_VISIBILITY, error) &&
              build_listed(builder, &shape->tree, error))) {
            return false;
        }
        deepest = MAX(deepest, shape->is_used ? shape->tree.stack_size : 0);
    }
    for (uint object = 0; object < out->objects.count; object++) {
        if (!list_object(builder, object, error)) {
            return false;
        }
    }
    return build_listed(builder, &out->kept.top, error) &&
           (out->kept.top.stack_size + 2 + deepest <= BVH_STACK_SIZE ||
            FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                 "the scene's geometry is nested at too many scales to be traced"));
}

bool compile_bvh(CompiledScene *compiled, const CompileOptions *options, Error *error)
{
    const int threads = options->threads > 0 ? options->threads : core_count();
    const double split_seconds = (double)compiled->primitives.count * SPLIT_SECONDS / threads;
    const double saved_seconds = options->expected_seconds * SPLIT_SAVING;
    Kept *kept = &compiled->kept;
    if (saved_seconds > REBUILD_MARGIN * split_seconds && !kept->trees_are_split) {
        bvh_forget(compiled);
    }
    if (!compiled->bvh_items.count) {
        kept->trees_are_split = saved_seconds > split_seconds;
    }
    Builder builder = {.out = compiled};
    bool ok = bvh_follow_shaders(compiled, error);
    if (ok && !kept->top.is_built) {
        builder.device = embree_start(options->threads, error);
        ok = builder.device && build_trees(&builder, error);
    }
    if (builder.device) {
        rtcReleaseDevice(builder.device);
    }
    compiled->params.bvh_root = kept->top.root;
    ARRAY_FREE(&builder.list.items);
    ARRAY_FREE(&builder.list.bounds);
    return ok;
}

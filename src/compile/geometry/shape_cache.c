/* Matches the scene's geometry to cached shapes by key, and evicts those that are unused. */
#include "compile/geometry/shape_cache.h"

#include "compile/cache/bvh.h"
#include "compile/cache/compaction.h"
#include "compile/geometry/attributes.h"

#include <stdlib.h>
#include <string.h>

typedef struct KeyedIndex {
    uint64_t key;
    size_t index;
} KeyedIndex;

static uint first_slot_with(const UintArray *shaders, uint shader)
{
    uint slot = 0;
    while (shaders->items[slot] != shader) {
        slot++;
    }
    return slot;
}

/* It leaves out which shaders the slots have, but not which slots have the same. */
uint64_t shape_key(const Compiler *compiler, const ShapeBuild *build)
{
    const Scene *scene = compiler->scene;
    const Object *object = &scene->objects.items[build->object];
    uint64_t key = compiler->out->cache.geometry_digests.hashes.items[object->geometry];
    const uint choices[] = {build->instanced, build->vertex_steps, (uint)build->levels,
                            build->pieces, shape_is_boundary(compiler, build)};
    HASH_VALUE(&key, choices);
    HASH_VALUE(&key, build->view_key);
    if (!build->instanced) {
        HASH_VALUE(&key, object->tfm);
    }
    if (build->has_own_bvh || box_growth(build) > 0) {
        HASH_VALUE(&key, build->object);
    }
    const UintArray *shaders = &build->source->shaders;
    for (size_t i = 0; i < shaders->count; i++) {
        const uint slot = first_slot_with(shaders, shaders->items[i]);
        HASH_VALUE(&key, slot);
    }
    for (size_t i = 0; i < build->wanted.count; i++) {
        const uint standard = MIN(build->wanted.items[i], ATTR_NAMED);
        HASH_VALUE(&key, standard);
        hash_text(&key, attribute_name(compiler, build->wanted.items[i]));
    }
    if (shape_displaces(compiler, build)) {
        digest_object(&key, object);
        for (size_t i = 0; i < shaders->count; i++) {
            const uint shader = shaders->items[i];
            HASH_VALUE(&key, compiler->summaries.shaders.items[shader].key);
            HASH_VALUE(&key, scene->shaders.items[shader].displacement_method);
        }
    }
    return key;
}

static int by_key(const void *first, const void *second)
{
    const KeyedIndex *a = first;
    const KeyedIndex *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->index > b->index) - (a->index < b->index);
}

/* Equal geometries have equal keys, and are paired off in their order. */
static bool match_anywhere(const CompiledScene *out, ShapeBuilds *builds, Error *error)
{
    KeyedIndex *cached = NEW(KeyedIndex, out->shapes.count + builds->count, error);
    if (!cached) {
        return false;
    }
    KeyedIndex *wanted = cached + out->shapes.count;
    for (size_t i = 0; i < out->shapes.count; i++) {
        cached[i] = (KeyedIndex){out->shapes.items[i].key, i};
    }
    for (size_t i = 0; i < builds->count; i++) {
        wanted[i] = (KeyedIndex){builds->items[i].key, i};
    }
    qsort(cached, out->shapes.count, sizeof *cached, by_key);
    qsort(wanted, builds->count, sizeof *wanted, by_key);
    for (size_t i = 0, next = 0; i < out->shapes.count && next < builds->count;) {
        if (cached[i].key == wanted[next].key) {
            builds->items[wanted[next++].index].shape = (uint)cached[i++].index;
        } else if (cached[i].key < wanted[next].key) {
            i++;
        } else {
            next++;
        }
    }
    memory_free(cached);
    return true;
}

/* Of two surfaces in exactly one place, the earlier primitive is seen. Keeping only the shapes that
 * are where a first compilation would put them makes even that independent of what came before. */
static void match_in_order(const CompiledScene *out, ShapeBuilds *builds)
{
    for (uint i = 0; i < MIN(out->shapes.count, builds->count) &&
                     out->shapes.items[i].key == builds->items[i].key;
         i++) {
        builds->items[i].shape = i;
    }
}

static Extent vertex_extent(const Shape *shape)
{
    return (Extent){shape->first_vertex, (size_t)shape->vertex_count * MAX(shape->vertex_steps, 1)};
}

static size_t first_to_evict(const Compiler *compiler)
{
    const CompiledScene *out = compiler->out;
    Compaction compaction = {.spare = cache_spare_bytes(compiler->options)};
    size_t first = out->shapes.count;
    for (size_t i = out->shapes.count; i--;) {
        const Shape *shape = &out->shapes.items[i];
        const uint64_t bytes = vertex_extent(shape).count * sizeof(Vertex) +
                               shape->values.count * sizeof(float) +
                               (uint64_t)shape->primitive_count * MAX(shape->pieces, 1) *
                                   (sizeof(Primitive) + sizeof(BvhPrimitive) + sizeof(BvhNode) / 4);
        first = compaction_starts_here(&compaction, bytes, shape->is_used) ? i : first;
    }
    return first;
}

static void compact_shape(CompiledScene *out, Shape *shape)
{
    Extent vertices = vertex_extent(shape);
    Extent primitives = {shape->first_primitive, shape->primitive_count};
    const uint vertex_shift = (uint)PAGED_COMPACT(out, vertices, &vertices);
    const uint primitive_shift = (uint)PAGED_COMPACT(out, primitives, &primitives);
    PAGED_COMPACT(out, attribute_values, &shape->values);
    shape->first_vertex -= vertex_shift;
    shape->first_primitive -= primitive_shift;
    for (size_t i = primitives.first; i < extent_end(primitives); i++) {
        for (int corner = 0; corner < (shape->kind == PRIMITIVE_TRIANGLE ? 3 : 1); corner++) {
            out->primitives.items[i].vertex[corner] -= vertex_shift;
        }
    }
    bvh_compact(out, &shape->bvh, primitive_shift);
}

/* Drops the unused shapes from `first` on. `moved_to` gets the new index of each later one. */
static void evict_shapes(CompiledScene *out, size_t first, uint *moved_to)
{
    const size_t count = out->shapes.count;
    const Shape *shapes = out->shapes.items;
    out->cache.placement = 0;
    PAGED_TRUNCATE(out, vertices, shapes[first].first_vertex);
    PAGED_TRUNCATE(out, primitives, shapes[first].first_primitive);
    PAGED_TRUNCATE(out, attribute_values, shapes[first].values.first);
    out->shapes.count = first;
    bvh_evict_top_level(out);
    for (size_t i = first; i < count; i++) {
        Shape shape = shapes[i];
        if (shape.is_used) {
            compact_shape(out, &shape);
            moved_to[i - first] = (uint)out->shapes.count;
            out->shapes.items[out->shapes.count++] = shape;
        } else {
            shape_release(&shape);
        }
    }
}

static bool compact_shapes(Compiler *compiler, ShapeBuilds *builds, Error *error)
{
    CompiledScene *out = compiler->out;
    for (size_t i = 0; i < out->shapes.count; i++) {
        out->shapes.items[i].is_used = false;
        out->shapes.items[i].prim_flags = 0;
    }
    for (size_t i = 0; i < builds->count; i++) {
        if (builds->items[i].shape != NONE) {
            out->shapes.items[builds->items[i].shape].is_used = true;
        }
    }
    const size_t first = first_to_evict(compiler);
    if (first == out->shapes.count) {
        return true;
    }
    uint *moved_to = NEW(uint, out->shapes.count - first, error);
    if (!moved_to) {
        return false;
    }
    evict_shapes(out, first, moved_to);
    for (size_t i = 0; i < builds->count; i++) {
        uint *shape = &builds->items[i].shape;
        *shape = *shape != NONE && *shape >= first ? moved_to[*shape - first] : *shape;
    }
    memory_free(moved_to);
    return true;
}

static void reassign_shaders(CompiledScene *out, Shape *shape, const UintArray *shaders)
{
    if (!memcmp(shape->shaders.items, shaders->items, shaders->count * sizeof *shaders->items)) {
        return;
    }
    PAGED_MARK_DIRTY(out, primitives, shape->first_primitive);
    out->cache.has_reassigned_shaders = true;
    for (size_t i = 0; i < shape->primitive_count; i++) {
        uint *material = &out->primitives.items[shape->first_primitive + i].material;
        *material = (*material & ~(uint)MATERIAL_SHADER) |
                    shaders->items[first_slot_with(&shape->shaders, *material & MATERIAL_SHADER)];
    }
    memcpy(shape->shaders.items, shaders->items, shaders->count * sizeof *shaders->items);
}

static bool add_shape(CompiledScene *out, ShapeBuild *build, Error *error)
{
    const UintArray *shaders = &build->source->shaders;
    const Shape shape = {.key = build->key, .is_used = true};
    build->is_new = true;
    build->shape = (uint)out->shapes.count;
    out->work.shapes++;
    return ARRAY_PUSH(&out->shapes, shape, error) &&
           ARRAY_APPEND(&ARRAY_LAST(&out->shapes).shaders, shaders->items, shaders->count, error);
}

bool shape_cache_find(Compiler *compiler, ShapeBuilds *builds, Error *error)
{
    CompiledScene *out = compiler->out;
    if (!compiler->options->bvh_per_shape) {
        match_in_order(out, builds);
    } else if (!match_anywhere(out, builds, error)) {
        return false;
    }
    if (!compact_shapes(compiler, builds, error)) {
        return false;
    }
    PAGED_TRUNCATE(out, attribute_values,
                   out->shapes.count ? extent_end(ARRAY_LAST(&out->shapes).values) : 0);
    for (size_t i = 0; i < builds->count; i++) {
        ShapeBuild *build = &builds->items[i];
        if (build->shape != NONE) {
            reassign_shaders(out, &out->shapes.items[build->shape], &build->source->shaders);
        } else if (!add_shape(out, build, error)) {
            return false;
        }
    }
    return true;
}

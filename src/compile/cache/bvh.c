/* Evicts and moves cached BVHs, and updates their primitives' shader flags in place. */
#include "compile/cache/bvh.h"

#include "compile/cache/compaction.h"

void bvh_evict_top_level(CompiledScene *compiled)
{
    size_t count = compiled->shapes.count;
    while (count && !compiled->shapes.items[count - 1].bvh.is_built) {
        count--;
    }
    const BuiltBvh last = count ? compiled->shapes.items[count - 1].bvh : (BuiltBvh){0};
    PAGED_TRUNCATE(compiled, bvh_nodes, extent_end(last.nodes));
    PAGED_TRUNCATE(compiled, bvh_primitives, extent_end(last.prims));
    compiled->cache.top = (BuiltBvh){0};
}

void bvh_evict_all(CompiledScene *compiled)
{
    for (size_t i = 0; i < compiled->shapes.count; i++) {
        compiled->shapes.items[i].bvh = (BuiltBvh){0};
    }
    bvh_evict_top_level(compiled);
    ARRAY_FREE(&compiled->bvh_nodes);
    ARRAY_FREE(&compiled->bvh_primitives);
}

void bvh_compact(CompiledScene *compiled, BuiltBvh *bvh, uint shift)
{
    if (!bvh->is_built) {
        return;
    }
    const uint node_shift = (uint)PAGED_COMPACT(compiled, bvh_nodes, &bvh->nodes);
    const uint prim_shift = (uint)PAGED_COMPACT(compiled, bvh_primitives, &bvh->prims);
    if (bvh->root != NONE) {
        bvh->root -= bvh->root & BVH_LEAF ? prim_shift : node_shift;
    }
    for (size_t i = bvh->nodes.first; i < extent_end(bvh->nodes); i++) {
        uint *children = compiled->bvh_nodes.items[i].child;
        for (int k = 0; k < BVH_WIDTH; k++) {
            children[k] -= children[k] & BVH_LEAF ? prim_shift : node_shift;
        }
    }
    for (size_t i = bvh->prims.first; i < extent_end(bvh->prims); i++) {
        compiled->bvh_primitives.items[i].primitive -= shift;
    }
}

static void refresh_prim_flags(CompiledScene *compiled)
{
    for (size_t i = compiled->bvh_primitives.count; i--;) {
        BvhPrimitive *prim = &compiled->bvh_primitives.items[i];
        if (((prim->flags >> PRIM_KIND_SHIFT) & OBJECT_KIND) == PRIMITIVE_INSTANCE) {
            continue;
        }
        const uint shader = compiled->primitives.items[prim->primitive].material & MATERIAL_SHADER;
        const uint flags = (prim->flags & ~(SHADER_PRIM_FLAGS | NONE << PRIM_SHADER_SHIFT)) |
                           compiled->cache.shader_flags.items[shader];
        if (flags != prim->flags) {
            prim->flags = flags;
            PAGED_MARK_DIRTY(compiled, bvh_primitives, i);
        }
    }
}

/* The list never shrinks, since an unused shape may name a shader that is gone. */
bool bvh_update_shader_flags(CompiledScene *compiled, Error *error)
{
    UintArray *cached = &compiled->cache.shader_flags;
    const size_t known = cached->count;
    if (!ARRAY_RESIZE(cached, MAX(known, compiled->shaders.count), error)) {
        return false;
    }
    bool has_changed = compiled->cache.has_reassigned_shaders;
    compiled->cache.has_reassigned_shaders = false;
    for (uint i = 0; i < compiled->shaders.count; i++) {
        const uint flags = compiled_shader_prim_flags(compiled, i);
        has_changed |= i < known && flags != cached->items[i];
        cached->items[i] = flags;
    }
    if (has_changed) {
        refresh_prim_flags(compiled);
    }
    return true;
}

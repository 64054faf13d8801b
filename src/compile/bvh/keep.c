/* Changing trees that are already built. */
#include "compile/bvh/bvh.h"

void bvh_cut_after_shapes(CompiledScene *compiled)
{
    size_t count = compiled->shapes.count;
    while (count && !compiled->shapes.items[count - 1].tree.is_built) {
        count--;
    }
    const BvhTree last = count ? compiled->shapes.items[count - 1].tree : (BvhTree){0};
    KEPT_CUT(compiled, bvh_nodes, extent_end(last.nodes));
    KEPT_CUT(compiled, bvh_items, extent_end(last.items));
    compiled->kept.top = (BvhTree){0};
}

void bvh_forget(CompiledScene *compiled)
{
    for (size_t i = 0; i < compiled->shapes.count; i++) {
        compiled->shapes.items[i].tree = (BvhTree){0};
    }
    bvh_cut_after_shapes(compiled);
    ARRAY_FREE(&compiled->bvh_nodes);
    ARRAY_FREE(&compiled->bvh_items);
}

void bvh_slide(CompiledScene *compiled, BvhTree *tree, uint shift)
{
    if (!tree->is_built) {
        return;
    }
    const uint node_shift = (uint)KEPT_SLIDE(compiled, bvh_nodes, &tree->nodes);
    const uint item_shift = (uint)KEPT_SLIDE(compiled, bvh_items, &tree->items);
    if (tree->root != NONE) {
        tree->root -= tree->root & BVH_LEAF ? item_shift : node_shift;
    }
    for (size_t i = tree->nodes.first; i < extent_end(tree->nodes); i++) {
        uint *children = compiled->bvh_nodes.items[i].child;
        for (int k = 0; k < BVH_WIDTH; k++) {
            children[k] -= children[k] & BVH_LEAF ? item_shift : node_shift;
        }
    }
    for (size_t i = tree->items.first; i < extent_end(tree->items); i++) {
        compiled->bvh_items.items[i].primitive -= shift;
    }
}

static void renew_flags(CompiledScene *compiled)
{
    for (size_t i = compiled->bvh_items.count; i--;) {
        BvhItem *item = &compiled->bvh_items.items[i];
        if (((item->flags >> ITEM_KIND_SHIFT) & OBJECT_KIND) == PRIMITIVE_INSTANCE) {
            continue;
        }
        const uint shader = compiled->primitives.items[item->primitive].material & MATERIAL_SHADER;
        const uint flags = (item->flags & ~(SHADER_ITEM_FLAGS | NONE << ITEM_SHADER_SHIFT)) |
                           compiled->kept.shader_flags.items[shader];
        if (flags != item->flags) {
            item->flags = flags;
            KEPT_TOUCH(compiled, bvh_items, i);
        }
    }
}

/* The list never shrinks, since an unused shape may name a shader that is gone. */
bool bvh_follow_shaders(CompiledScene *compiled, Error *error)
{
    UintArray *kept = &compiled->kept.shader_flags;
    const size_t known = kept->count;
    if (!ARRAY_RESIZE(kept, MAX(known, compiled->shaders.count), error)) {
        return false;
    }
    bool has_changed = compiled->kept.has_other_shaders;
    compiled->kept.has_other_shaders = false;
    for (uint i = 0; i < compiled->shaders.count; i++) {
        const uint flags = compiled_shader_item_flags(compiled, i);
        has_changed |= i < known && flags != kept->items[i];
        kept->items[i] = flags;
    }
    if (has_changed) {
        renew_flags(compiled);
    }
    return true;
}

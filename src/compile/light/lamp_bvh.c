/* Builds the lamps' BVH, which is walked without a stack. */
#include "compile/light/lamp_bvh.h"

#include "compile/light/partition.h"
#include "compiled/stored.h"

/* From here on runs are halved, however they lie. */
enum { MAX_UNEVEN_DEPTH = 40 };

/* Appends the nodes of a run of lamps, which lies in a box of the half area `outer`. */
// NOLINTNEXTLINE(misc-no-recursion): its depth is bounded.
static bool append_lamps(CompiledScene *out, Emitter *lamps, size_t count, float outer, uint depth,
                         Error *error)
{
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < count; i++) {
        bounds = bounds_merge(bounds, emitter_bounds(&lamps[i]));
    }
    const float area = bounds_half_area(bounds);
    const size_t index = out->lamp_nodes.count;
    const LampNode node = {store_vector(bounds.low), 0, store_vector(bounds.high),
                           count == 1 ? lamps->link & LINK_INDEX : NONE};
    /* A box that most rays would meet saves them fewer tests than it costs. */
    const bool is_kept = count == 1 || (depth ? area < outer / 2 : count > 4);
    if (is_kept && !ARRAY_PUSH(&out->lamp_nodes, node, error)) {
        return false;
    }
    if (count > 1) {
        const size_t before = depth < MAX_UNEVEN_DEPTH
                                  ? partition_emitters(lamps, count, PARTITION_FOR_RAYS)
                                  : count / 2;
        const float inner = is_kept || !depth ? area : outer;
        if (!append_lamps(out, lamps, before, inner, depth + 1, error) ||
            !append_lamps(out, lamps + before, count - before, inner, depth + 1, error)) {
            return false;
        }
    }
    if (is_kept) {
        out->lamp_nodes.items[index].next = (uint)out->lamp_nodes.count;
    }
    return true;
}

bool compile_lamp_bvh(CompiledScene *out, Emitters *lamps, Error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < lamps->count; i++) {
        const Emitter lamp = lamps->items[i];
        if (out->lights.items[lamp.link & LINK_INDEX].flags & LIGHT_HITTABLE) {
            lamps->items[i] = lamps->items[count];
            lamps->items[count++] = lamp;
        }
    }
    const bool ok = !count || append_lamps(out, lamps->items, count, 0, 0, error);
    out->params.lights.lamp_nodes = (uint)out->lamp_nodes.count;
    return ok;
}

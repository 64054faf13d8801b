/* Builds the light tree from the top down. */
#include "compile/light/tree.h"

#include "compile/light/cluster.h"
#include "compile/light/partition.h"

/* A run of the emitters. */
typedef struct EmitterRun {
    Emitter *first;
    size_t count;
} EmitterRun;

/* Cuts a run into a node's children, and gives their number. None is longer than `longest`. */
static uint split_run(EmitterRun run, size_t longest, EmitterRun parts[LIGHT_TREE_WIDTH])
{
    uint made = run.count ? 1 : 0;
    for (parts[0] = run; made < MIN(run.count, LIGHT_TREE_WIDTH); made++) {
        EmitterRun *part = parts;
        for (uint i = 1; i < made; i++) {
            part = parts[i].count > part->count ? &parts[i] : part;
        }
        size_t before = run.count <= LIGHT_TREE_WIDTH
                            ? 1
                            : partition_emitters(part->first, part->count, PARTITION_FOR_SAMPLING);
        before = run.count > longest ? (part->count + 1) / 2 : before;
        parts[made] = (EmitterRun){part->first + before, part->count - before};
        part->count = before;
    }
    return made;
}

/* Appends the node of a run, which `trail` leads to, and those below it. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than LIGHT_TREE_DEPTH.
static bool append_nodes(CompiledScene *out, EmitterRun run, uint depth, uint trail, Error *error)
{
    const size_t index = out->light_tree.count;
    if (!ARRAY_PUSH(&out->light_tree, (LightNode){0}, error)) {
        return false;
    }
    EmitterRun parts[LIGHT_TREE_WIDTH];
    const uint count = split_run(run, (size_t)1 << 2 * (LIGHT_TREE_DEPTH - 1 - depth), parts);
    for (uint lane = 0; lane < count; lane++) {
        const uint own_trail = trail | lane << 2 * depth;
        Emitter child = *parts[lane].first;
        if (parts[lane].count == 1) {
            out->lights.items[child.link & LINK_INDEX].trail = own_trail;
        } else {
            child = cluster_of(parts[lane].first, parts[lane].count);
            child.link |= (uint)out->light_tree.count;
            if (!append_nodes(out, parts[lane], depth + 1, own_trail, error)) {
                return false;
            }
        }
        light_node_set_lane(&out->light_tree.items[index], lane, &child);
    }
    return true;
}

bool compile_light_tree(CompiledScene *out, Emitters *emitters, Error *error)
{
    return append_nodes(out, (EmitterRun){emitters->items, emitters->count}, 0, 0, error);
}

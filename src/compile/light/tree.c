/* Builds the light tree from the top down. */
#include "compile/light/tree.h"

#include "compile/light/cluster.h"
#include "compile/light/partition.h"

enum { LONG_RUN = 64 };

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

/* Fills node `index` for a run that `trail` leads to, and appends the nodes below it. `cluster`
 * gets what stands for the run; a long one is fitted to its children, which is far quicker. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than LIGHT_TREE_DEPTH.
static bool fill_node(CompiledScene *out, size_t index, EmitterRun run, uint depth, uint trail,
                      Emitter *cluster, Error *error)
{
    EmitterRun parts[LIGHT_TREE_WIDTH];
    Emitter children[LIGHT_TREE_WIDTH];
    const uint count = split_run(run, (size_t)1 << 2 * (LIGHT_TREE_DEPTH - 1 - depth), parts);
    for (uint lane = 0; lane < count; lane++) {
        const uint own_trail = trail | lane << 2 * depth;
        if (parts[lane].count == 1) {
            parts[lane].first->trail = own_trail;
            children[lane] = *parts[lane].first;
        } else if (!ARRAY_PUSH(&out->light_tree, (LightNode){0}, error) ||
                   !fill_node(out, out->light_tree.count - 1, parts[lane], depth + 1, own_trail,
                              &children[lane], error)) {
            return false;
        }
        light_node_set_lane(&out->light_tree.items[index], lane, &children[lane]);
    }
    if (count) {
        *cluster =
            run.count > LONG_RUN ? cluster_of(children, count) : cluster_of(run.first, run.count);
        cluster->link |= (uint)index;
    }
    return true;
}

bool reserve_light_tree_root(CompiledScene *out, Error *error)
{
    return ARRAY_PUSH(&out->light_tree, (LightNode){0}, error);
}

bool append_light_subtree(CompiledScene *out, Emitters *emitters, Emitter *cluster, Error *error)
{
    return ARRAY_PUSH(&out->light_tree, (LightNode){0}, error) &&
           fill_node(out, out->light_tree.count - 1, (EmitterRun){emitters->items, emitters->count},
                     0, 0, cluster, error);
}

bool compile_light_tree(CompiledScene *out, Emitters *emitters, Error *error)
{
    Emitter all;
    if (!fill_node(out, 0, (EmitterRun){emitters->items, emitters->count}, 0, 0, &all, error)) {
        return false;
    }
    for (size_t i = 0; i < emitters->count; i++) {
        out->lights.items[emitters->items[i].link & LINK_INDEX].trail = emitters->items[i].trail;
    }
    return true;
}

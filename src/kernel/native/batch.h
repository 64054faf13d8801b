/* The path loop on a CPU. A batch of paths takes each bounce together, so that their rays can be
 * traced as a stream, and hits on one shader run one after another. */
#ifndef CLEAVE_KERNEL_NATIVE_BATCH_H
#define CLEAVE_KERNEL_NATIVE_BATCH_H

#include "kernel/integrator/loop.h"
#include "kernel/native/prefetch.h"
#include "kernel/native/stream.h"

enum { BATCH_PATHS = 256, BATCH_KEYS = 64, LOOK_AHEAD = 2 };

typedef struct PathBatch {
    Path paths[BATCH_PATHS], shadows[BATCH_PATHS];
    Path *order[BATCH_PATHS]; /* Every path: the `alive` ones, and then the free ones. */
    uint alive;
    const Ray *rays[BATCH_PATHS];
    Hit hits[BATCH_PATHS];
} PathBatch;

INLINE uint batch_key(Hit hit)
{
    return (hit.primitive == NONE ? 0 : 1 + (hit.flags >> PRIM_SHADER_SHIFT)) % BATCH_KEYS;
}

/* Lists the batch's hits by shader. */
INLINE void sort_hits(const PathBatch *batch, uint *sorted)
{
    uint places[BATCH_KEYS + 1] = {0};
    for (uint i = 0; i < batch->alive; i++) {
        places[batch_key(batch->hits[i]) + 1]++;
    }
    for (uint key = 1; key < BATCH_KEYS; key++) {
        places[key] += places[key - 1];
    }
    for (uint i = 0; i < batch->alive; i++) {
        sorted[places[batch_key(batch->hits[i])]++] = i;
    }
}

/* Gives each path its bounce, and returns how many shadow rays that made. */
INLINE uint shade_batch(const KernelScene *scene, PathBatch *batch)
{
    uint sorted[BATCH_PATHS];
    sort_hits(batch, sorted);
    const uint count = batch->alive;
    Path *before[BATCH_PATHS];
    __builtin_memcpy(before, batch->order, sizeof before);
    uint shadows = 0;
    uint ended = count;
    batch->alive = 0;
    for (uint i = 0; i < count; i++) {
        prefetch_primitive(scene, &batch->hits[sorted[min(i + 2 * LOOK_AHEAD, count - 1)]]);
        prefetch_surface(scene, &batch->hits[sorted[min(i + LOOK_AHEAD, count - 1)]]);
        Path *path = before[sorted[i]];
        const uint turn =
            integrate_bounce(scene, path, batch->hits[sorted[i]], &batch->shadows[shadows]);
        shadows += (turn & BOUNCE_CASTS_SHADOW) != 0;
        batch->order[turn & BOUNCE_CONTINUES ? batch->alive++ : --ended] = path;
    }
    return shadows;
}

/* As integrate_shadow, for the first `count` shadow rays. */
INLINE void integrate_shadows(const KernelScene *scene, PathBatch *batch, uint count)
{
    Path *going[BATCH_PATHS];
    for (uint i = 0; i < count; i++) {
        going[i] = &batch->shadows[i];
        shadow_allow_crossings(scene, going[i]);
        batch->rays[i] = &going[i]->ray;
    }
    for (bool first = true; count; first = false) {
        trace_stream(scene, batch->rays, count, batch->hits, first);
        uint left = 0;
        for (uint i = 0; i < count; i++) {
            if ((!first || resolve_shadow(scene, going[i], batch->hits[i])) &&
                shadow_step(scene, going[i], batch->hits[i])) {
                batch->rays[left] = batch->rays[i];
                going[left++] = going[i];
            }
        }
        count = left;
    }
}

INLINE void advance_batch(const KernelScene *scene, PathBatch *batch)
{
    for (uint i = 0; i < batch->alive; i++) {
        path_allow_crossings(scene, batch->order[i]);
        batch->rays[i] = &batch->order[i]->ray;
    }
    trace_stream(scene, batch->rays, batch->alive, batch->hits, false);
    integrate_shadows(scene, batch, shade_batch(scene, batch));
}

INLINE void batch_begin(PathBatch *batch)
{
    for (uint i = 0; i < BATCH_PATHS; i++) {
        batch->order[i] = &batch->paths[i];
    }
    batch->alive = 0;
}

/* Starts a path. If that fills the batch, advances it until there is room for another. */
INLINE void batch_add(const KernelScene *scene, PathBatch *batch, uint pixel, uint sample)
{
    *batch->order[batch->alive++] = path_start(scene, pixel, sample);
    while (batch->alive == BATCH_PATHS) {
        advance_batch(scene, batch);
    }
}

INLINE void batch_finish(const KernelScene *scene, PathBatch *batch)
{
    while (batch->alive) {
        advance_batch(scene, batch);
    }
}

#endif

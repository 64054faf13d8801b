/* The path loop on a CPU. A batch of paths takes each turn together, so that their rays can be
 * traced as a stream, and hits on one shader run one after another. */
#ifndef CLEAVE_KERNEL_NATIVE_BATCH_H
#define CLEAVE_KERNEL_NATIVE_BATCH_H

#include "kernel/integrator/loop.h"
#include "kernel/native/foresight.h"
#include "kernel/native/stream.h"

enum { BATCH_PATHS = 256, BATCH_KEYS = 64, LOOK_AHEAD = 2 };

typedef struct Batch {
    Path paths[BATCH_PATHS], shadows[BATCH_PATHS];
    Path *order[BATCH_PATHS]; /* Every path: the `alive` ones, and then the free ones. */
    uint alive;
    const Ray *rays[BATCH_PATHS];
    Hit hits[BATCH_PATHS];
} Batch;

INLINE uint batch_key(Hit hit)
{
    return (hit.primitive == NONE ? 0 : 1 + (hit.flags >> ITEM_SHADER_SHIFT)) % BATCH_KEYS;
}

/* Lists the batch's hits by shader. */
INLINE void sort_hits(const Batch *batch, uint *sorted)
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

/* Gives each path its turn, and returns how many shadow rays that made. */
INLINE uint shade_batch(const KernelScene *scene, Batch *batch)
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
        foresee_primitive(scene, &batch->hits[sorted[min(i + 2 * LOOK_AHEAD, count - 1)]]);
        foresee_surface(scene, &batch->hits[sorted[min(i + LOOK_AHEAD, count - 1)]]);
        Path *path = before[sorted[i]];
        const uint turn = take_turn(scene, path, batch->hits[sorted[i]], &batch->shadows[shadows]);
        shadows += (turn & TURN_CASTS_SHADOW) != 0;
        batch->order[turn & TURN_GOES_ON ? batch->alive++ : --ended] = path;
    }
    return shadows;
}

/* As follow_shadow, for the first `count` shadow rays. */
INLINE void follow_shadows(const KernelScene *scene, Batch *batch, uint count)
{
    Path *going[BATCH_PATHS];
    for (uint i = 0; i < count; i++) {
        going[i] = &batch->shadows[i];
        batch->rays[i] = &going[i]->ray;
    }
    for (bool first = true; count; first = false) {
        trace_stream(scene, batch->rays, count, batch->hits, first);
        uint left = 0;
        for (uint i = 0; i < count; i++) {
            if ((!first || settle_shadow(scene, going[i], batch->hits[i])) &&
                shadow_turn(scene, going[i], batch->hits[i])) {
                batch->rays[left] = batch->rays[i];
                going[left++] = going[i];
            }
        }
        count = left;
    }
}

INLINE void advance_batch(const KernelScene *scene, Batch *batch)
{
    for (uint i = 0; i < batch->alive; i++) {
        batch->rays[i] = &batch->order[i]->ray;
    }
    trace_stream(scene, batch->rays, batch->alive, batch->hits, false);
    follow_shadows(scene, batch, shade_batch(scene, batch));
}

INLINE void batch_begin(Batch *batch)
{
    for (uint i = 0; i < BATCH_PATHS; i++) {
        batch->order[i] = &batch->paths[i];
    }
    batch->alive = 0;
}

/* Starts a path. If that fills the batch, gives turns until there is room for another. */
INLINE void batch_add(const KernelScene *scene, Batch *batch, uint pixel, uint sample)
{
    *batch->order[batch->alive++] = path_start(scene, pixel, sample);
    while (batch->alive == BATCH_PATHS) {
        advance_batch(scene, batch);
    }
}

INLINE void batch_finish(const KernelScene *scene, Batch *batch)
{
    while (batch->alive) {
        advance_batch(scene, batch);
    }
}

#endif

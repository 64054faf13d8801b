/* The split kernel's stage for paths under a surface. Tracing their empty rays found nothing; this
 * puts the hit where each comes out in that miss's place. */
#include "kernel/opencl/paused_walks.h"

/* A flight meets about six nodes and one triangle, and a walk takes about a dozen flights. */
enum { WALK_NODES_PER_STEP = 3, STEPS_PER_FLIGHT = 3, FLIGHTS_PER_REFILL = 4 };

/* The most that a walk takes in one iteration, while there is room to pause it. */
enum { FLIGHTS_PER_ITERATION = 64 };
enum { WALK_PAUSES = WALK_ABSORBED + 1 };

INLINE uint advance_or_pause(const KernelScene *scene, SubsurfaceState *crossing, Hit hit)
{
    const uint outcome = subsurface_advance(scene, crossing, hit);
    const bool is_due = !crossing->is_probe && crossing->walk.flights % FLIGHTS_PER_ITERATION == 0;
    return outcome == WALK_CONTINUES && is_due ? WALK_PAUSES : outcome;
}

INLINE void finish_walk(const KernelScene *scene, SplitState state, uint slot,
                        const SubsurfaceState *crossing, uint outcome, Hit hit)
{
    if (outcome == WALK_ABSORBED) {
        HIT_RECORD(state, slot, PRIMITIVE).x = HIT_CONSUMED;
        return;
    }
    Path path = load_path(scene, state, slot);
    hit = subsurface_end(scene, &path, crossing, hit);
    store_ray_records(scene, state, slot, &path, as_uint(path.scatter_pdf));
    store_hit(state, slot, hit, path.ray.flags);
}

/* Persistent threads, since one walk may take a hundred times as many rays as the next. The loops
 * are of fixed lengths, so that lanes meet to do the rarer and costlier things together. */
KERNEL void stage_subsurface(PATH_PARAMETERS)
{
    OPEN_STAGE;
    uint stack[TRAVERSAL_WORDS];
    uint slot = NONE;
    uint outcome = WALK_ABSORBED;
    uint steps = 0;
    SubsurfaceState crossing;
    Traversal traversal;
    traversal.next = TRAVERSAL_DONE;
    for (;;) {
        if (outcome == WALK_PAUSES && !pause_walk(state, &launch, slot, &crossing)) {
            outcome = WALK_CONTINUES;
        }
        if (outcome != WALK_CONTINUES) {
            if (slot != NONE && outcome != WALK_PAUSES) {
                finish_walk(scene, state, slot, &crossing, outcome,
                            mesh_traversal_result(&crossing.ray, &traversal));
            }
            slot = take_slot(state, &launch, QUEUE_SUBSURFACE, &counters->next_subsurface, &steps);
            if (slot == NONE) {
                return;
            }
            crossing = take_up_walk(scene, state, &launch, slot);
            outcome = WALK_CONTINUES;
        }
#pragma unroll 1
        for (int flight = 0; flight < FLIGHTS_PER_REFILL && outcome == WALK_CONTINUES; flight++) {
            if (traversal.next == TRAVERSAL_DONE) {
                traversal = mesh_traversal_begin(scene, &crossing.ray, stack);
            }
#pragma unroll 1
            for (int i = 0; i < STEPS_PER_FLIGHT && traversal.next != TRAVERSAL_DONE; i++) {
                mesh_traversal_step(scene, &crossing.ray, &traversal, WALK_NODES_PER_STEP);
                steps += WALK_NODES_PER_STEP + 1;
            }
            if (traversal.next == TRAVERSAL_DONE) {
                outcome = advance_or_pause(scene, &crossing,
                                           mesh_traversal_result(&crossing.ray, &traversal));
            }
        }
    }
}

/* The split kernel's stage for paths under a surface. Tracing their empty rays found nothing; this
 * puts the hit where each comes out in that miss's place. */
#include "kernel/integrator/subsurface_exit.h"
#include "kernel/opencl/state.h"

/* A flight meets about six nodes and one triangle, and a walk takes about a dozen flights. */
enum { WALK_NODES_PER_STEP = 5, STEPS_PER_FLIGHT = 2, FLIGHTS_PER_REFILL = 4 };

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
    for (;;) {
        if (outcome != WALK_CONTINUES) {
            if (slot != NONE) {
                finish_walk(scene, state, slot, &crossing, outcome,
                            mesh_traversal_result(&crossing.ray, &traversal));
            }
            slot = take_slot(state, &launch, QUEUE_SUBSURFACE, &counters->next_subsurface, &steps);
            if (slot == NONE) {
                return;
            }
            Path path = load_path(scene, state, slot);
            path.interior = load_interior(state, slot);
            crossing = subsurface_begin(scene, &path);
            traversal = mesh_traversal_begin(scene, &crossing.ray, stack);
            outcome = WALK_CONTINUES;
        }
#pragma unroll 1
        for (int flight = 0; flight < FLIGHTS_PER_REFILL && outcome == WALK_CONTINUES; flight++) {
#pragma unroll 1
            for (int i = 0; i < STEPS_PER_FLIGHT && traversal.next != TRAVERSAL_DONE; i++) {
                mesh_traversal_step(scene, &crossing.ray, &traversal, WALK_NODES_PER_STEP);
                steps += WALK_NODES_PER_STEP + 1;
            }
            if (traversal.next == TRAVERSAL_DONE) {
                outcome = subsurface_advance(scene, &crossing,
                                             mesh_traversal_result(&crossing.ray, &traversal));
                if (outcome == WALK_CONTINUES) {
                    traversal = mesh_traversal_begin(scene, &crossing.ray, stack);
                }
            }
        }
    }
}

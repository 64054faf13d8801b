/* The split kernel's stages for shadow caustics. Few receivers have a caster in their light, and
 * those take tens of rays each, so they are queued first. */
#include "kernel/integrator/caustics.h"
#include "kernel/opencl/caustic_state.h"

KERNEL void stage_find_casters(PATH_PARAMETERS)
{
    OPEN_STAGE;
    FOR_EACH (slot, counters->paths[state.bank]) {
        const Hit hit = load_hit(state, slot);
        if (hit.primitive == NONE || hit.primitive == HIT_CONSUMED ||
            !may_receive_caustics(scene, HIT_RECORD(state, slot, PRIMITIVE).w, hit)) {
            continue;
        }
        Path path = load_path(scene, state, slot);
        if (light_is_behind_caster(scene, &path, hit)) {
            enqueue(state, QUEUE_CAUSTICS, slot);
        } else {
            const CausticConnection none = no_caustic_connection();
            store_connection(state, slot, &none);
            store_counts(scene, state, slot, &path);
        }
    }
}

/* Persistent threads, since one walk may take thirty times as many rays as the next. */
KERNEL void stage_caustics(PATH_PARAMETERS)
{
    OPEN_STAGE;
    uint steps = 0;
    for (uint slot; (slot = take_slot(state, &launch, QUEUE_CAUSTICS, &counters->next_caustic,
                                      &steps)) != NONE;) {
        Path path = load_path(scene, state, slot);
        uint rays = 0;
        const CausticConnection connection =
            connect_through_casters(scene, &path, load_hit(state, slot), &rays);
        store_connection(state, slot, &connection);
        store_counts(scene, state, slot, &path);
        steps = (1 + rays) * RAY_STEPS;
    }
}

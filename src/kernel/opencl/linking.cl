/* The kernel of the stage that looks for emitters with shadow linking along each path's ray. */
#include "kernel/integrator/shadow_linking.h"
#include "kernel/opencl/state.h"

KERNEL void stage_linked_lights(PATH_PARAMETERS)
{
    OPEN_STAGE;
    const uint count = counters->paths[state.bank];
    uint steps = 0;
    for (uint slot = NONE; (slot = next_place(counters, &launch, &counters->next_linked, slot,
                                              count, &steps)) < count;) {
        const Path path = load_path(scene, state, slot);
        steps = 1 + integrate_linked_lights(scene, &path, load_hit(state, slot)) * RAY_STEPS;
    }
}

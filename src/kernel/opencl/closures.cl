/* The first half of the surface stage for basic materials, on a GPU that has too few registers for
 * the whole. It runs the shader and gathers emission, and scatter.cl does the rest. */
#define LOBES_IN_POOL
#include "kernel/opencl/surface_state.h"

INLINE void build_closures(const KernelScene *scene, SplitState state, uint slot, uint place)
{
    Path path = load_path(scene, state, slot);
    Lobe loaded;
    Surface surface =
        surface_at(scene, &path, load_hit(state, slot), pooled_lobes(state, place, &loaded));
    store_point(state, place, &surface.point);
    surface_run_shader(scene, &surface, slot_node_values(state, slot));

    /* Loaded again, so that they need not be kept while the shader runs. */
    const float3 normal = surface.point.normal;
    slot = concealed_word(slot);
    place = concealed_word(place);
    path = load_path(scene, state, slot);
    surface.point = load_point(scene, state, place, &path, load_hit(state, slot));
    surface.point.normal = normal;
    surface_emit(scene, &path, &surface);
    store_surface(scene, state, place, &surface);
}

KERNEL void stage_closures(PATH_PARAMETERS)
{
    OPEN_STAGE;
    const uint queue = QUEUE_SURFACE + SURFACE_BASIC;
    FOR_EACH (place, counters->queued[queue]) {
        build_closures(scene, state, queue_slots(state, queue)[place], place);
    }
}

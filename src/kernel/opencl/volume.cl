/* The split kernel's stage for paths inside volumes. */
#include "kernel/integrator/volume.h"
#include "kernel/opencl/state.h"

__kernel void stage_volume(PATH_PARAMETERS)
{
    OPEN_STAGE;
    FOR_EACH (slot, params->volume_count ? counters->paths[launch.bank] : 0) {
        Path path = load_path(scene, state, slot);
        if (!in_volume(scene, path.volumes) && !params->camera_in_volume) {
            continue;
        }
        const uint outcome = cross_volumes(scene, &path, load_hit(state, slot));
        if (outcome == VOLUME_CROSSED) {
            store_path(scene, state, slot, &path);
        } else {
            HIT_RECORD(state, slot, OWNER).x = HIT_SPENT;
        }
        if (outcome == VOLUME_SCATTERED) {
            keep_path_at(scene, state, atomic_inc(&counters->paths[launch.bank ^ 1]), &path);
        }
    }
}

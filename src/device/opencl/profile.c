/* Adds up each stage's time and paths for --profile. */
#include "device/opencl/scheduler.h"

#include <string.h>

_Static_assert(STAGE_COUNT < (int)MAX_PROFILED_STAGES, "the stages and the megakernel must fit");

static uint32_t queue_length(size_t stage, const Counters *counters, uint32_t bank)
{
    switch (stage) {
    case STAGE_plan:
        return 0;
    case STAGE_camera:
        return counters->next_item - counters->first_new_item;
    case STAGE_subsurface:
        return counters->queued[QUEUE_SUBSURFACE];
    case STAGE_volume_scatter:
        return counters->volume_events;
    case STAGE_volume_march:
        return counters->queued[QUEUE_VOLUME];
    case STAGE_caustics:
        return counters->queued[QUEUE_CAUSTICS];
    case STAGE_nodes:
        return counters->queued[QUEUE_NODES];
    case STAGE_ray_nodes:
        return counters->ray_node_hits;
    case STAGE_miss:
        return counters->queued[QUEUE_MISS];
    case STAGE_closures:
        return counters->queued[QUEUE_SURFACE + SURFACE_BASIC];
    case STAGE_surface:
    case STAGE_surface_layered:
    case STAGE_surface_rare:
        return counters->queued[QUEUE_SURFACE + stage - STAGE_surface];
    case STAGE_trace_shadow:
        return counters->queued[QUEUE_SHADOW];
    case STAGE_volume_shadow:
    case STAGE_shade_shadow:
        return counters->queued[QUEUE_SHADE_SHADOW];
    default:
        return counters->paths[bank];
    }
}

uint32_t paths_finished(size_t stage, const Counters *counters, uint32_t bank)
{
    bool finished = bank == counters->bank && stage >= counters->first_stage;
    for (size_t i = 0; i <= stage; i++) {
        finished &= !counters->is_stalled[i];
    }
    return finished ? queue_length(stage, counters, bank) : 0;
}

bool profile_launch(DeviceStats *profile, const char *name, cl_event event, uint32_t paths,
                    uint32_t capacity, Error *error)
{
    double seconds = 0;
    if (!event_seconds(event, &seconds, error)) {
        return false;
    }
    size_t index = 0;
    while (index < profile->stage_count && strcmp(profile->stages[index].name, name) != 0) {
        index++;
    }
    profile->stage_count = MAX(profile->stage_count, index + 1);
    StageProfile *stage = &profile->stages[index];
    stage->name = name;
    stage->seconds += seconds;
    stage->launches++;
    stage->paths += paths;
    stage->fill += ((double)paths / capacity - stage->fill) / (double)stage->launches;
    return true;
}

/* Adds up each stage's time and paths for --profile. */
#include "device/opencl/scheduler.h"

#include <string.h>

_Static_assert(STAGE_COUNT < (int)MAX_PROFILED_STAGES, "the stages and the megakernel must fit");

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

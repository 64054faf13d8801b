/* Creates the Embree device that builds BVHs, and turns its errors into ours. */
#include "compile/bvh/embree.h"

#include "base/parallel.h"

#include <stdio.h>

RTCDevice embree_start(int threads, Error *error)
{
    char settings[32];
    snprintf(settings, sizeof settings, "threads=%d", threads > 0 ? threads : core_count());
    RTCDevice device = rtcNewDevice(settings);
    if (!device && embree_check(NULL, error)) {
        error_set(error, CLEAVE_ERROR_DEVICE, "Embree did not start");
    }
    return device;
}

bool embree_check(RTCDevice device, Error *error)
{
    const enum RTCError code = rtcGetDeviceError(device);
    if (code == RTC_ERROR_OUT_OF_MEMORY) {
        return FAIL(error, CLEAVE_ERROR_MEMORY,
                    "out of memory while building the ray-tracing tree");
    }
    return code == RTC_ERROR_NONE ||
           FAIL(error, CLEAVE_ERROR_DEVICE, "Embree failed with error %d", (int)code);
}

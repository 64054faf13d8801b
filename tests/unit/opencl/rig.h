/* Renders a small scene straight through the device interface. */
#ifndef CLEAVE_TESTS_OPENCL_RIG_H
#define CLEAVE_TESTS_OPENCL_RIG_H

#include "device/select.h"

#define ROOM_PATH TESTS_DIR "/unit/opencl/room.xml"

typedef struct Outcome {
    ARRAY(int64_t) sums; /* Four a pixel. */
    DeviceStats stats;
    size_t tiles;
} Outcome;

/* Clears the variables that steer devices, and gives them an empty cache. For cmocka's set-up. */
int rig_reset(void **state);

void rig_compile(uint32_t width, uint32_t height, CompiledScene *compiled);

/* Opens the device, renders, and closes it. Free the sums whatever the result. */
bool rig_try(const char *device, DeviceOptions options, const CompiledScene *compiled,
             uint32_t samples, Outcome *outcome, Error *error);

/* The same on OpenCL, with CLEAVE_TUNING set to `tuning`; it must succeed. */
Outcome rig_render(DeviceOptions options, const char *tuning, const CompiledScene *compiled,
                   uint32_t samples);

/* Frees the outcome. */
void assert_same_sums(Outcome *outcome, const Outcome *expected);

/* For different builds, which round differently and so now and then send a path another way. */
void assert_nearly_same_sums(const Outcome *outcome, const Outcome *expected);

#endif

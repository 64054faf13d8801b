/* What the public cleave_session holds. */
#ifndef CLEAVE_RENDER_SESSION_H
#define CLEAVE_RENDER_SESSION_H

#include "device/select.h"
#include "render/render.h"

/* A device's counters, which run on from one render to the next. */
typedef struct BuildCount {
    double seconds;
    uint32_t built, cached;
} BuildCount;

typedef struct cleave_session {
    Log log;
    DeviceOptions options;
    DeviceArray devices;
    size_t own_devices; /* Those that come after them are servers. */
    CompiledScene compiled;
    Render render;

    pthread_t thread;
    bool has_thread;
    bool succeeded; /* This and `error` are the thread's until the render has ended. */
    Error error;

    double prepare_seconds;
    BuildCount builds_before;
    char device_names[1024], kernel_names[256];
} Session;

/* Builds run side by side, so the seconds are those of the slowest device. */
BuildCount session_count_builds(const Session *session);

#endif

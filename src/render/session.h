/* What the public cleave_session holds. */
#ifndef CLEAVE_RENDER_SESSION_H
#define CLEAVE_RENDER_SESSION_H

#include "device/select.h"
#include "render/render.h"

/* A device's counters, which run on from one render to the next. */
typedef struct BuildCounters {
    double seconds, early_seconds;
    uint32_t built, cached;
    uint64_t uploaded_bytes;
} BuildCounters;

/* What `compiled` was made from. */
typedef struct CompileKey {
    uint64_t serial; /* The scene's; 0 when nothing of it can be kept. */
    uint64_t revisions[SCENE_PARTS];
    float frame, seconds;
    uint32_t width, height, seed;
    PassSet passes;
    uint64_t contents_hash;
} CompileKey;

typedef struct cleave_session {
    Log log;
    DeviceOptions options;
    char *ocio_config;
    bool is_animation;
    bool may_use_cpu; /* In place of the first device, a GPU that nobody named. */
    DeviceArray devices;
    size_t own_devices; /* Those that come after them are servers. */
    CompiledScene compiled;
    CompileKey compile_key;
    Render render;

    pthread_t thread;
    bool has_thread;
    bool succeeded; /* This and `error` are the thread's until the render has ended. */
    Error error;

    double prepare_seconds;
    BuildCounters builds_before;
    char device_names[1024], kernel_names[256];
} Session;

/* Compiles the scene for the render's plan, and fills in its frame's `scene`. What has not
 * changed since the last time is kept. */
bool session_compile(Session *session, const Scene *scene, bool will_render, Error *error);

/* Builds run side by side, so the seconds are those of the slowest device. */
BuildCounters session_count_builds(const Session *session);

#endif

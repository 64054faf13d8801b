/* A scene and the session that is to render it. */
#ifndef CLEAVE_CLI_JOB_H
#define CLEAVE_CLI_JOB_H

#include "cli/options.h"

typedef struct RenderJob {
    cleave_scene *scene;
    cleave_session *session;
    double load_seconds;
} RenderJob;

/* Reads the scene while the devices are being opened. Close the job even if this fails. */
bool job_open(RenderJob *job, const Options *options, cleave_error *error);
void job_close(RenderJob *job);

/* As cleave_session_create, but it takes Cycles' names for devices too. */
cleave_session *session_open(const cleave_session_options *options, cleave_error *error);

/* Whether it is one of Cycles' names for a kind of GPU, such as CUDA. */
bool is_cycles_gpu(const char *name);

/* The usable GPUs of a list, which may be NULL. gpu_at gives NULL past the last. */
size_t gpu_count(const cleave_device_list *list);
const cleave_device_info *gpu_at(const cleave_device_list *list, size_t index);

#endif

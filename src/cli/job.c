/* Loads a scene while its session opens the devices, and maps Cycles' device names. */
#include "cli/job.h"

#include "base/machine.h"
#include "cli/blend.h"
#include "cli/terminal.h"

#include <pthread.h>
#include <stdio.h>
#include <strings.h>

typedef struct SessionOpenJob {
    cleave_session_options options;
    cleave_session *session;
    cleave_error error;
} SessionOpenJob;

bool is_cycles_gpu(const char *name)
{
    static const char *const names[] = {"cuda", "optix", "hip", "oneapi", "metal"};
    bool found = false;
    for (size_t i = 0; name && i < COUNT_OF(names); i++) {
        found |= strcasecmp(name, names[i]) == 0;
    }
    return found;
}

const cleave_device_info *gpu_at(const cleave_device_list *list, size_t index)
{
    for (size_t i = 0; list && i < cleave_device_list_count(list); i++) {
        const cleave_device_info *device = cleave_device_list_get(list, i);
        if (device->usable && device->type == CLEAVE_DEVICE_GPU && index-- == 0) {
            return device;
        }
    }
    return NULL;
}

size_t gpu_count(const cleave_device_list *list)
{
    size_t count = 0;
    while (gpu_at(list, count)) {
        count++;
    }
    return count;
}

static bool has_gpu(void)
{
    cleave_device_list *list = cleave_device_list_create(NULL);
    const bool found = gpu_count(list);
    cleave_device_list_destroy(list);
    return found;
}

/* Cycles' names for a GPU mean the best one here, and never anything less than a GPU. */
static void *open_session(void *argument)
{
    SessionOpenJob *opening = argument;
    if (is_cycles_gpu(opening->options.devices)) {
        if (!has_gpu()) {
            opening->error.status = CLEAVE_ERROR_DEVICE;
            snprintf(opening->error.message, sizeof opening->error.message,
                     "device %s needs a GPU, and OpenCL offers none; cleave devices says why",
                     opening->options.devices);
            return NULL;
        }
        opening->options.devices = "opencl";
    }
    opening->session = cleave_session_create(&opening->options, &opening->error);
    return NULL;
}

cleave_session *session_open(const cleave_session_options *options, cleave_error *error)
{
    SessionOpenJob opening = {.options = *options};
    open_session(&opening);
    *error = opening.error;
    return opening.session;
}

bool job_open(RenderJob *job, const Options *options, cleave_error *error)
{
    const double start = now_seconds();
    SessionOpenJob opening = {.options = options->session};
    opening.options.animation |=
        options->frames.is_given && options->frames.first < options->frames.last;
    pthread_t thread;
    const bool is_beside = thread_start(&thread, open_session, &opening) == 0;
    const cleave_load_options load = {.size = sizeof load,
                                      .log = print_log,
                                      .strict = options->session.strict,
                                      .camera = options->camera,
                                      .width = options->render.width,
                                      .height = options->render.height};
    const char *path = options->inputs.items[0];
    *job = (RenderJob){.scene = needs_blender(path) ? load_blend(options, &load, error)
                                                    : cleave_scene_load(path, &load, error)};
    job->load_seconds = now_seconds() - start;
    if (is_beside) {
        pthread_join(thread, NULL);
    } else {
        open_session(&opening);
    }
    job->session = opening.session;
    if (job->scene && !job->session) {
        *error = opening.error;
    }
    return job->scene && job->session &&
           (!options->texture_cache || cleave_set(job->scene, CLEAVE_INTEGRATOR, "texture_cache",
                                                  options->texture_cache, error)) &&
           (!options->environment ||
            cleave_scene_set_environment(job->scene, options->environment, error));
}

void job_close(RenderJob *job)
{
    cleave_session_destroy(job->session);
    cleave_scene_destroy(job->scene);
}

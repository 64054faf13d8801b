/* What a session tells about its render: progress, statistics and the profile. */
#include "base/sized.h"
#include "render/session.h"

#include <stdio.h>
#include <string.h>

void cleave_session_progress(cleave_session *session, cleave_progress *progress)
{
    const cleave_progress whole = render_progress(&session->render);
    sized_write(progress, &whole, sizeof whole);
}

static void append_name(char *list, size_t size, const char *name)
{
    const size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? " + " : "", name ? name : "");
}

static void describe_devices(Session *session, cleave_stats *stats)
{
    pthread_mutex_lock(&session->render.lock);
    const bool needs_names = !session->device_names[0];
    for (size_t i = 0; i < session->devices.count; i++) {
        const DeviceStats *device = &session->devices.items[i]->stats;
        if (needs_names) {
            append_name(session->device_names, sizeof session->device_names, device->name);
            append_name(session->kernel_names, sizeof session->kernel_names, device->kernel);
        }
        stats->peak_device_bytes = MAX(stats->peak_device_bytes, device->peak_bytes);
    }
    pthread_mutex_unlock(&session->render.lock);
    stats->device = session->device_names;
    stats->kernel = session->kernel_names;
}

#define ADD_BYTES(type, name) stats->scene_bytes += compiled->name.count * sizeof(type);

static void describe_scene(const CompiledScene *compiled, cleave_stats *stats)
{
    SCENE_ARRAYS(ADD_BYTES, ADD_BYTES)
    stats->triangles = compiled->triangle_count;
    stats->shapes_built = compiled->work.shapes;
    stats->trees_built = compiled->work.bvhs;
    stats->textures_read = compiled->work.images;
    const Bounds *bounds = &compiled->bounds;
    for (int axis = 0; axis < 3 && bounds->low.x <= bounds->high.x; axis++) {
        stats->bounds[0][axis] = vec3_component(bounds->low, axis);
        stats->bounds[1][axis] = vec3_component(bounds->high, axis);
    }
}

void cleave_session_stats(cleave_session *session, cleave_stats *stats)
{
    cleave_session_wait(session, INFINITY);
    const Render *render = &session->render;
    const BuildCounters builds = session_count_builds(session);
    const double compile_seconds = builds.seconds - session->builds_before.seconds;
    const double waited =
        compile_seconds - (builds.early_seconds - session->builds_before.early_seconds);
    const double guide_seconds = session->compiled.guide_seconds;
    const SampleCounts counts = film_sample_counts(&render->film);
    cleave_stats whole = {
        .width = render->plan.frame.width,
        .height = render->plan.frame.height,
        .samples = counts.max,
        .paths = counts.total,
        .prepare_seconds =
            fmax(session->prepare_seconds + render->load_seconds - waited - guide_seconds, 0),
        .compile_seconds = compile_seconds,
        .render_seconds = render->render_seconds + guide_seconds,
        .film_bytes = film_bytes(&render->plan.frame),
        .uploaded_bytes = builds.uploaded_bytes - session->builds_before.uploaded_bytes,
        .programs_built = builds.built - session->builds_before.built,
        .programs_cached = builds.cached - session->builds_before.cached};
    describe_devices(session, &whole);
    describe_scene(&session->compiled, &whole);
    sized_write(stats, &whole, sizeof whole);
}

bool cleave_session_stage(cleave_session *session, size_t index, cleave_stage *stage)
{
    cleave_session_wait(session, INFINITY);
    for (size_t i = 0; i < session->devices.count; i++) {
        const DeviceStats *device = &session->devices.items[i]->stats;
        if (index < device->stage_count) {
            const StageProfile *profile = &device->stages[index];
            const cleave_stage whole = {.device = device->name,
                                        .name = profile->name,
                                        .seconds = profile->seconds,
                                        .launches = profile->launches,
                                        .fill = profile->fill,
                                        .paths = profile->paths};
            sized_write(stage, &whole, sizeof whole);
            return true;
        }
        index -= device->stage_count;
    }
    return false;
}

const char *cleave_pass_name(size_t index)
{
    const PassType *type = pass_type(index);
    return type ? type->key : NULL;
}

/* Checks a render's options, and joins them with the scene's settings. */
#include "render/plan.h"

#include "base/sized.h"
#include "film/adaptive.h"
#include "film/cryptomatte.h"
#include "render/pass_names.h"

#include <stdio.h>
#include <string.h>

enum {
    DEFAULT_SAMPLES = 128,
    DEFAULT_MATTE_LAYERS = 3,
    DEFAULT_BAKE_SIDE = 1024,
    DEFAULT_CHECKPOINT_SECONDS = 300,
    MAX_SAMPLES = 1 << 24,
    MAX_SIDE = 65535, /* A pixel's place is two 16-bit numbers. */
    MAX_PIXELS = 1 << 30
};

static bool choose_size(FilmFrame *frame, const Camera *camera,
                        const cleave_render_options *options, Error *error)
{
    const int64_t width = options->width ? (int64_t)options->width : camera->width;
    const int64_t height = options->height ? (int64_t)options->height : camera->height;
    if (MIN(width, height) < 1 || MAX(width, height) > MAX_SIDE || width * height > MAX_PIXELS) {
        return FAIL(error,
                    options->width || options->height ? CLEAVE_ERROR_ARGUMENT : CLEAVE_ERROR_INPUT,
                    "a picture of %lld x %lld is refused: a side is 1 to %d pixels, and the whole "
                    "at most %d",
                    (long long)width, (long long)height, MAX_SIDE, MAX_PIXELS);
    }
    frame->width = (uint32_t)width;
    frame->height = (uint32_t)height;
    return true;
}

static uint32_t border_pixel(float share, uint32_t pixels)
{
    return (uint32_t)lroundf(fminf(fmaxf(share, 0), 1) * (float)pixels);
}

/* The border is in shares of the picture, from the bottom left. An axis left at zero is whole. */
static bool take_border(FilmFrame *frame, const Camera *camera, Error *error)
{
    const bool is_wide = camera->border_left == 0 && camera->border_right == 0;
    const bool is_tall = camera->border_bottom == 0 && camera->border_top == 0;
    const uint32_t left = border_pixel(camera->border_left, frame->width);
    const uint32_t right = border_pixel(is_wide ? 1 : camera->border_right, frame->width);
    const uint32_t bottom = border_pixel(camera->border_bottom, frame->height);
    const uint32_t top = border_pixel(is_tall ? 1 : camera->border_top, frame->height);
    if (left >= right || bottom >= top) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "the camera's border holds no pixel");
    }
    frame->region = (Tile){left, frame->height - top, right - left, top - bottom};
    return true;
}

static bool choose_region(FilmFrame *frame, const Camera *camera, cleave_region region,
                          Error *error)
{
    if (!(region.x | region.y | region.width | region.height)) {
        return take_border(frame, camera, error);
    }
    if (!region.width || !region.height || (uint64_t)region.x + region.width > frame->width ||
        (uint64_t)region.y + region.height > frame->height) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT,
                    "the region of %u x %u at %u, %u is empty or not inside the picture of %u x %u",
                    region.width, region.height, region.x, region.y, frame->width, frame->height);
    }
    frame->region = (Tile){region.x, region.y, region.width, region.height};
    return true;
}

static bool choose_samples(RenderPlan *plan, const Integrator *integrator,
                           const cleave_render_options *options, Error *error)
{
    int64_t first = options->sample_offset;
    int64_t count = integrator->aa_samples ? integrator->aa_samples : DEFAULT_SAMPLES;
    count = options->samples ? options->samples : count;
    if (integrator->use_sample_subset && !options->sample_offset) {
        first = integrator->sample_subset_offset;
        count = MIN(count - first, integrator->sample_subset_length);
    }
    if (first < 0 || count < 1 || first + count > MAX_SAMPLES) {
        return FAIL(error,
                    options->samples || options->sample_offset ? CLEAVE_ERROR_ARGUMENT
                                                               : CLEAVE_ERROR_INPUT,
                    "%lld samples from sample %lld are refused: at least one is needed, and all "
                    "must lie between 0 and %d",
                    (long long)count, (long long)first, MAX_SAMPLES);
    }
    plan->frame.first_sample = (uint32_t)first;
    plan->samples = (uint32_t)count;
    return true;
}

/* A scene's threshold of zero means one that suits the number of samples. */
static void choose_noise(RenderPlan *plan, const Integrator *integrator, float threshold)
{
    if (threshold == 0 && integrator->use_adaptive_sampling) {
        threshold = integrator->adaptive_threshold > 0 ? integrator->adaptive_threshold
                                                       : fmaxf(1 / (float)plan->samples, 0.001f);
    }
    if (threshold > 0) {
        plan->frame.noise_threshold = threshold;
        plan->frame.min_samples = integrator->adaptive_min_samples > 0
                                      ? (uint32_t)integrator->adaptive_min_samples
                                      : adaptive_default_min_samples(threshold);
    }
}

/* In a bake, catchers are ordinary objects. */
static CatcherMode choose_catcher_mode(const RenderPlan *plan, const Scene *scene)
{
    bool has_catcher = false;
    for (size_t i = 0; i < scene->objects.count; i++) {
        has_catcher |= scene->objects.items[i].is_shadow_catcher;
    }
    if (!has_catcher || plan->metadata.bake.type) {
        return CATCHER_NONE;
    }
    if (!scene->film.use_approximate_shadow_catcher) {
        return CATCHER_SEPARATE_PASS;
    }
    return scene->background.transparent ? CATCHER_INTO_ALPHA : CATCHER_OVER_BACKGROUND;
}

static bool choose_passes(RenderPlan *plan, const Scene *scene, const char *asked, const Log *log,
                          Error *error)
{
    /* In the order of the setting's choices. The last is a way of sampling, and not a matte. */
    static const char *const mattes[] = {NULL, "cryptomatte_object", "cryptomatte_material",
                                         "cryptomatte_asset", NULL};
    const FilmSettings *film = &scene->film;
    PassMetadata *metadata = &plan->metadata;
    PassSet passes = 0;
    if (!passes_parse(film->use_sample_count ? "sample_count" : NULL, &passes, error) ||
        !passes_parse(mattes[film->cryptomatte_passes], &passes, error) ||
        !passes_parse(asked, &passes, error) ||
        !find_pass_names(scene, passes, log, metadata, error)) {
        return false;
    }
    metadata->cryptomatte_layers =
        film->cryptomatte_depth > 0 ? (uint32_t)MIN(film->cryptomatte_depth, MAX_CRYPTOMATTE_LAYERS)
                                    : DEFAULT_MATTE_LAYERS;
    plan->frame.layout =
        film_layout(passes, (uint32_t)metadata->light_groups.count, (uint32_t)metadata->aovs.count,
                    choose_catcher_mode(plan, scene));
    return true;
}

static const BakeType *find_bake_type(const char *name, Error *error)
{
    char known[256] = "";
    for (size_t i = 0; bake_type(i); i++) {
        if (pass_names_match(name, bake_type(i)->name)) {
            return bake_type(i);
        }
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", bake_type(i)->name);
    }
    error_set(error, CLEAVE_ERROR_ARGUMENT, "cannot bake \"%s\"; the types are %s", name, known);
    return NULL;
}

/* A bake is a render of the map's own passes, in which the scene's camera has no say. */
static bool choose_bake(RenderPlan *plan, cleave_render_options *options, Error *error)
{
    if (options->passes || options->region.width) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "a bake takes neither passes nor a region");
    }
    const BakeType *type = find_bake_type(options->bake, error);
    if (!type) {
        return false;
    }
    plan->metadata.bake = (Bake){.type = type, .margin = options->bake_margin};
    options->passes = type->passes;
    options->width = options->width ? options->width : options->height;
    options->width = options->width ? options->width : DEFAULT_BAKE_SIDE;
    options->height = options->height ? options->height : options->width;
    options->region = (cleave_region){0, 0, options->width, options->height};
    /* Adaptive sampling watches the combined picture, which says nothing of another pass. */
    options->noise_threshold = type == bake_type(0) ? options->noise_threshold : -1;
    return !options->bake_object || (plan->bake_object = string_copy(options->bake_object, error));
}

bool plan_create(RenderPlan *plan, const Scene *scene, const cleave_render_options *given,
                 const Log *log, Error *error)
{
    *plan = (RenderPlan){0};
    cleave_render_options options;
    if (!sized_read(&options, sizeof options, given, error)) {
        return false;
    }
    if (!isfinite(options.noise_threshold) || !(options.time_limit >= 0) ||
        !(options.checkpoint_seconds >= 0)) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT,
                    "the noise threshold must be finite, and times must not be negative");
    }
    if ((options.bake && !choose_bake(plan, &options, error)) ||
        !choose_passes(plan, scene, options.passes, log, error) ||
        !choose_size(&plan->frame, &scene->camera, &options, error) ||
        !choose_region(&plan->frame, &scene->camera, options.region, error) ||
        !choose_samples(plan, &scene->integrator, &options, error)) {
        return false;
    }
    choose_noise(plan, &scene->integrator, options.noise_threshold);
    plan->frame.layout.features |=
        options.bake || scene->camera.bake_points.count ? FEATURE_BAKE : 0;
    plan->frame.exposure = options.bake ? 1 : scene->film.exposure;
    plan->frame.seed = options.use_seed ? options.seed : (uint32_t)scene->integrator.seed;
    plan->tile_size = options.tile_size;
    plan->time_limit = options.time_limit;
    plan->checkpoint_seconds =
        options.checkpoint_seconds > 0 ? options.checkpoint_seconds : DEFAULT_CHECKPOINT_SECONDS;
    plan->checkpoint = options.checkpoint ? string_copy(options.checkpoint, error) : NULL;
    return plan->checkpoint || !options.checkpoint;
}

void plan_release(RenderPlan *plan)
{
    pass_metadata_release(&plan->metadata);
    memory_free(plan->bake_object);
    memory_free(plan->checkpoint);
    *plan = (RenderPlan){0};
}

/* From the film's sums to a picture's floats. */
#include "base/parallel.h"
#include "compiled/stored.h"
#include "film/bake.h"
#include "film/cryptomatte.h"
#include "film/partial.h"
#include "film/shadow_catcher.h"

/* The depth of the world, as in Cycles. */
#define BACKGROUND_DEPTH 1e10f

enum { ROW_GRAIN = 16 };

typedef struct ResolveJob {
    const Film *film;
    const PassType *type;
    uint32_t offset;  /* Of the layer's sums. */
    uint32_t divisor; /* Of those of the colour that it is divided by, or NONE. */
    Layer *layers;    /* One, or all those of a matte. */
    size_t layer_count;
} ResolveJob;

static float resolve_value(const ResolveJob *job, const int64_t *sums, uint32_t samples,
                           size_t channel)
{
    const int64_t sum = sums[job->offset + channel];
    const double whole = (double)FILM_ONE * samples;
    const float mean = (float)((double)sum / whole);
    const float exposed = mean * job->film->frame.exposure;
    switch (job->type->rule) {
    case RULE_COMBINED:
        return channel < 3 ? exposed : fminf(fmaxf(1 - mean, 0), 1);
    case RULE_LIGHT:
        if (job->divisor != NONE) {
            const float color = (float)((double)sums[job->divisor + channel] / whole);
            return color != 0 ? exposed / color : 0;
        }
        return exposed;
    case RULE_FIRST:
        return !sum && job->type->sums == PASS_DEPTH ? BACKGROUND_DEPTH
                                                     : float_of_bits((uint32_t)sum);
    case RULE_SAMPLES:
        return (float)samples;
    case RULE_CATCHER:
        return 1;
    default:
        return job->type->sums == PASS_MIST ? 1 - mean : mean;
    }
}

static void resolve_pixel(const ResolveJob *job, size_t index, size_t pixel)
{
    const int64_t *sums = film_sums(job->film, index);
    const uint32_t samples = job->film->samples[index];
    if (job->type->rule == RULE_CRYPTOMATTE) {
        cryptomatte_resolve(sums + job->offset, samples, job->layers, job->layer_count, pixel);
        return;
    }
    const size_t channels = job->layers->pass.channel_count;
    for (size_t channel = 0; channel < channels; channel++) {
        job->layers->values[pixel * channels + channel] =
            resolve_value(job, sums, samples, channel);
    }
}

static bool resolve_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const ResolveJob *job = context;
    const FilmFrame *frame = &job->film->frame;
    for (size_t row = begin; row < end; row++) {
        const size_t first = (frame->region.y + row) * frame->width + frame->region.x;
        for (size_t column = 0; column < frame->region.width; column++) {
            const size_t index = row * frame->region.width + column;
            if (job->film->samples[index]) {
                resolve_pixel(job, index, first + column);
            }
        }
    }
    return true;
}

/* Fills the picture's last `layer_count` layers, from sums `skipped` after the pass's first. */
static bool fill_layers(const Film *film, const PassType *type, uint32_t skipped, Picture *picture,
                        size_t layer_count, Error *error)
{
    const uint32_t *offsets = film->frame.layout.params.offset;
    ResolveJob job = {.film = film,
                      .type = type,
                      .offset = type->sums == NONE ? 0 : offsets[type->sums] + skipped,
                      .divisor =
                          type->divisor ? offsets[pass_type_by_key(type->divisor)->sums] : NONE,
                      .layers = picture->layers.items + picture->layers.count - layer_count,
                      .layer_count = layer_count};
    return parallel_for(picture->threads, film->frame.region.height, ROW_GRAIN, resolve_rows, &job,
                        error);
}

static bool resolve_light_groups(const Film *film, const PassMetadata *metadata,
                                 const PassType *type, Picture *picture, Error *error)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < metadata->light_groups.count; i++) {
        char *name = string_format(error, LIGHT_GROUP_PREFIX "%s", metadata->light_groups.items[i]);
        ok = name && picture_add_layer(picture, name, type->channels, LAYER_COLOR, error) &&
             fill_layers(film, type, i * pass_sum_count(type->sums), picture, 1, error);
        memory_free(name);
    }
    return ok;
}

static bool resolve_aovs(const Film *film, const PassMetadata *metadata, const PassType *type,
                         Picture *picture, Error *error)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < metadata->aovs.count; i++) {
        const Aov *aov = &metadata->aovs.items[i];
        ok = picture_add_layer(picture, aov->name, aov->is_color ? type->channels : "X",
                               aov->is_color ? LAYER_COLOR : LAYER_DATA, error) &&
             fill_layers(film, type, i * pass_sum_count(type->sums), picture, 1, error);
    }
    return ok;
}

static bool resolve_pass(const Film *film, const PassMetadata *metadata, const PassType *type,
                         Picture *picture, Error *error)
{
    if (type->sums == PASS_LIGHT_GROUPS) {
        return resolve_light_groups(film, metadata, type, picture, error);
    }
    if (type->sums == PASS_AOVS) {
        return resolve_aovs(film, metadata, type, picture, error);
    }
    if (type->rule == RULE_CRYPTOMATTE) {
        const char *manifest = metadata->manifests[type->sums - PASS_MATTE_OBJECT];
        return cryptomatte_add_layers(picture, type->name, metadata->cryptomatte_layers, manifest,
                                      error) &&
               fill_layers(film, type, 0, picture, metadata->cryptomatte_layers, error);
    }
    return picture_add_layer(picture, type->name, type->channels, layer_kind(type->rule), error) &&
           fill_layers(film, type, 0, picture, 1, error);
}

/* A picture with blank pixels would darken whatever it was merged with, so it gets no attribute. */
static bool record_sample_range(const Film *film, Picture *picture, Error *error)
{
    const FilmFrame *frame = &film->frame;
    const SampleCounts counts = film_sample_counts(film);
    SampleRange range = {frame->first_sample, counts.max};
    const PartialRender part = {frame->scene, frame->seed, frame->region, {&range, 1, 1}};
    picture->region = frame->region;
    return !counts.min || film->has_gaps || partial_write(&part, picture, error);
}

Picture *film_resolve(const Film *film, const PassMetadata *metadata, int threads, Error *error)
{
    Picture *picture = picture_create(film->frame.width, film->frame.height, threads, error);
    bool ok = picture;
    for (size_t i = 0; ok && pass_type(i); i++) {
        ok = !(film->frame.layout.passes >> i & 1) ||
             resolve_pass(film, metadata, pass_type(i), picture, error);
    }
    ok = ok && catcher_add_layers(film, picture, error) &&
         (metadata->bake.type ? bake_compose(picture, &metadata->bake, error)
                              : record_sample_range(film, picture, error));
    if (!ok) {
        cleave_picture_destroy(picture);
        return NULL;
    }
    catcher_compose(picture, catcher_foreground(picture), NULL);
    return picture;
}

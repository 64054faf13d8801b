#include "base/parallel.h"
#include "film/part.h"

#include <math.h>

enum { ROW_GRAIN = 16 };

typedef struct Resolving {
    const Film *film;
    const PassType *type;
    Layer *layer;
} Resolving;

static void resolve_pixel(const Resolving *job, size_t index, float *values)
{
    const Film *film = job->film;
    const uint32_t samples = film->samples[index];
    if (job->type->rule == RULE_SAMPLES) {
        values[0] = (float)samples;
        return;
    }
    const int64_t *sums =
        film_sums(film, index) + film->frame.layout.params.offset[job->type->sums];
    const double whole = (double)FILM_ONE * samples;
    for (size_t channel = 0; channel < job->layer->pass.channel_count; channel++) {
        values[channel] = (float)((double)sums[channel] / whole);
    }
    if (job->type->rule == RULE_COMBINED) {
        for (int channel = 0; channel < 3; channel++) {
            values[channel] *= film->frame.exposure;
        }
        values[3] = fminf(fmaxf(1 - values[3], 0), 1);
    }
}

static bool resolve_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const Resolving *job = context;
    const FilmFrame *frame = &job->film->frame;
    const size_t channels = job->layer->pass.channel_count;
    for (size_t row = begin; row < end; row++) {
        const size_t first = (frame->region.y + row) * frame->width + frame->region.x;
        for (size_t column = 0; column < frame->region.width; column++) {
            const size_t index = row * frame->region.width + column;
            if (job->film->samples[index]) {
                resolve_pixel(job, index, job->layer->values + (first + column) * channels);
            }
        }
    }
    return true;
}

static bool resolve_pass(const Film *film, const PassType *type, Picture *picture, Error *error)
{
    const LayerKind kind = layer_kind(type->rule);
    Resolving job = {film, type,
                     picture_add_layer(picture, type->name, type->channels, kind, error)};
    return job.layer && parallel_for(picture->threads, film->frame.region.height, ROW_GRAIN,
                                     resolve_rows, &job, error);
}

/* A picture with blank pixels would darken whatever it was merged with, so it gets no note. */
static bool note_samples(const Film *film, Picture *picture, Error *error)
{
    const FilmFrame *frame = &film->frame;
    const SampleCensus census = film_census(film);
    SampleRange range = {frame->first_sample, census.most};
    const Part part = {frame->scene_hash, frame->seed, frame->region, {&range, 1, 1}};
    picture->region = frame->region;
    return !census.least || film->has_gaps || part_write(&part, picture, error);
}

Picture *film_resolve(const Film *film, int threads, Error *error)
{
    Picture *picture = picture_create(film->frame.width, film->frame.height, threads, error);
    bool ok = picture && note_samples(film, picture, error);
    for (size_t i = 0; ok && pass_type(i); i++) {
        ok = !(film->frame.layout.passes >> i & 1) ||
             resolve_pass(film, pass_type(i), picture, error);
    }
    if (!ok) {
        cleave_picture_destroy(picture);
        return NULL;
    }
    return picture;
}

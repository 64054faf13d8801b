/* From the film's sums to a picture's floats. */
#include "base/parallel.h"
#include "compiled/stored.h"
#include "film/bake.h"
#include "film/cryptomatte.h"
#include "film/partial.h"
#include "film/shadow_catcher.h"
#include "film/view.h"

/* The depth of the world, as in Cycles. */
#define BACKGROUND_DEPTH 1e10f

/* All passes are resolved for a run of pixels while its sums are in the processor's cache. */
enum { RUN_PIXELS = 16, SUMS_PER_LINE = 8, PIXELS_PER_TASK = 1 << 12 };

typedef struct PassJob {
    const Film *film;
    const PassType *type;
    uint32_t offset;                 /* Of the layer's sums. */
    uint32_t divisor;                /* Of those of the colour that it is divided by, or NONE. */
    size_t first_layer, layer_count; /* One, or all those of a matte. */
} PassJob;

typedef struct Resolver {
    const Film *film;
    const PassMetadata *metadata;
    Picture *picture;
    ARRAY(PassJob) jobs;
} Resolver;

static float mean_motion(int64_t sum)
{
    const int64_t one = INT64_C(1) << MOTION_COUNT_SHIFT;
    const int64_t count = (sum + one / 2) / one;
    return count ? (float)((double)(sum - count * one) / FILM_ONE / (double)count) : 0;
}

static float resolve_value(const PassJob *job, const int64_t *sums, uint32_t samples,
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
        if (job->type->sums == PASS_MOTION) {
            return mean_motion(sum);
        }
        return !sum && job->type->sums == PASS_DEPTH ? BACKGROUND_DEPTH
                                                     : float_of_bits((uint32_t)sum);
    case RULE_TOTAL:
        return (float)((double)sum / FILM_ONE);
    case RULE_SAMPLES:
        return (float)samples;
    case RULE_CATCHER:
        return 1;
    default:
        if (job->type->sums == PASS_GUIDE_DEPTH && sums[job->offset + 1]) {
            return BACKGROUND_DEPTH;
        }
        if (job->type->sums == PASS_VOLUME_MAJORANT) {
            const int64_t rays = sums[job->offset + 1];
            return rays ? expf((float)(-(double)sum / (double)rays)) : 0;
        }
        return job->type->sums == PASS_MIST ? 1 - mean : mean;
    }
}

/* Most sums of most passes are zero, and a new layer is zero already. */
static bool is_blank_run(const PassJob *job, size_t index, size_t count, size_t channels)
{
    const uint32_t rule = job->type->rule;
    if (rule == RULE_COMBINED || rule == RULE_SAMPLES || rule == RULE_CATCHER ||
        job->type->sums == PASS_DEPTH || job->type->sums == PASS_GUIDE_DEPTH ||
        job->type->sums == PASS_MIST || job->type->sums == PASS_VOLUME_MAJORANT ||
        rule == RULE_CRYPTOMATTE) {
        return false;
    }
    int64_t any = 0;
    for (size_t i = index; i < index + count && !any; i++) {
        for (size_t channel = 0; channel < channels; channel++) {
            any |= film_sums(job->film, i)[job->offset + channel];
        }
    }
    return !any;
}

/* `count` pixels of one row, from `index` in the film and `pixel` in the layers. */
static void resolve_run(PassJob job, const Layer *layers, size_t index, size_t pixel, size_t count)
{
    const size_t channels = layers->pass.channel_count;
    if (is_blank_run(&job, index, count, channels)) {
        return;
    }
    for (const size_t end = index + count; index < end; index++, pixel++) {
        const int64_t *sums = film_sums(job.film, index);
        const uint32_t samples = job.film->samples[index];
        if (samples && job.type->rule == RULE_CRYPTOMATTE) {
            int64_t slots[MATTE_SLOTS];
            film_load_matte(job.film, index, (job.offset - job.film->pixel.first_slot) / NEAR_SLOTS,
                            slots);
            cryptomatte_resolve(slots, samples, layers, job.layer_count, pixel);
            continue;
        }
        for (size_t channel = 0; samples && channel < channels; channel++) {
            layers->values[pixel * channels + channel] =
                resolve_value(&job, sums, samples, channel);
        }
    }
}

/* Each pass reads a few sums of every pixel, in strides that the processor does not foresee. */
static void prefetch_run(const Film *film, size_t index)
{
    const int64_t *end = film_sums(film, MIN(index + RUN_PIXELS, film_pixel_count(film)));
    for (const int64_t *sums = film_sums(film, index); sums < end; sums += SUMS_PER_LINE) {
        __builtin_prefetch(sums);
    }
}

static bool resolve_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const Resolver *resolver = context;
    const Picture *picture = resolver->picture;
    const Tile region = picture->region;
    for (size_t row = begin; row < end; row++) {
        const size_t first = (region.y + row) * picture->width + region.x;
        for (size_t x = 0; x < region.width; x += RUN_PIXELS) {
            prefetch_run(resolver->film, row * region.width + x);
            for (size_t i = 0; i < resolver->jobs.count; i++) {
                const PassJob *job = &resolver->jobs.items[i];
                resolve_run(*job, picture->layers.items + job->first_layer, row * region.width + x,
                            first + x, MIN(RUN_PIXELS, region.width - x));
            }
        }
    }
    return true;
}

/* For the picture's last `layer_count` layers, from sums `skipped` after the pass's first. */
static bool add_job(Resolver *resolver, const PassType *type, uint32_t skipped, size_t layer_count,
                    Error *error)
{
    const Film *film = resolver->film;
    const uint32_t *offsets = film->frame.layout.params.offset;
    const uint32_t start = type->sums == NONE ? 0 : near_offset(film->pixel, offsets[type->sums]);
    const uint32_t divisor =
        type->divisor ? near_offset(film->pixel, offsets[pass_type_by_key(type->divisor)->sums])
                      : NONE;
    const PassJob job = {.film = film,
                         .type = type,
                         .offset = start + skipped,
                         .divisor = divisor,
                         .first_layer = resolver->picture->layers.count - layer_count,
                         .layer_count = layer_count};
    return ARRAY_PUSH(&resolver->jobs, job, error);
}

static bool add_light_groups(Resolver *resolver, const PassType *type, Error *error)
{
    const PassMetadata *metadata = resolver->metadata;
    bool ok = true;
    for (uint32_t i = 0; ok && i < metadata->light_groups.count; i++) {
        char *name = string_format(error, LIGHT_GROUP_PREFIX "%s", metadata->light_groups.items[i]);
        ok = name &&
             picture_add_layer(resolver->picture, name, type->channels, LAYER_COLOR, error) &&
             add_job(resolver, type, i * pass_sum_count(type->sums), 1, error);
        memory_free(name);
    }
    return ok;
}

static bool add_aovs(Resolver *resolver, const PassType *type, Error *error)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < resolver->metadata->aovs.count; i++) {
        const Aov *aov = &resolver->metadata->aovs.items[i];
        ok = picture_add_layer(resolver->picture, aov->name, aov->is_color ? type->channels : "X",
                               aov->is_color ? LAYER_COLOR : LAYER_DATA, error) &&
             add_job(resolver, type, i * pass_sum_count(type->sums), 1, error);
    }
    return ok;
}

static bool add_pass(Resolver *resolver, const PassType *type, Error *error)
{
    Picture *picture = resolver->picture;
    if (type->sums == PASS_LIGHT_GROUPS) {
        return add_light_groups(resolver, type, error);
    }
    if (type->sums == PASS_AOVS) {
        return add_aovs(resolver, type, error);
    }
    if (type->rule == RULE_CRYPTOMATTE) {
        const char *manifest = resolver->metadata->manifests[type->sums - PASS_MATTE_OBJECT];
        const size_t layers = resolver->metadata->cryptomatte_layers;
        return cryptomatte_add_layers(picture, type->name, layers, manifest, error) &&
               add_job(resolver, type, 0, layers, error);
    }
    return picture_add_layer(picture, type->name, type->channels, layer_kind(type->rule), error) &&
           add_job(resolver, type, 0, 1, error);
}

/* A picture with blank pixels would darken whatever it was merged with, so it gets no attribute. */
static bool record_sample_range(const Film *film, Picture *picture, Error *error)
{
    const FilmFrame *frame = &film->frame;
    const SampleCounts counts = film_sample_counts(film);
    SampleRange range = {frame->first_sample, counts.max};
    const PartialRender part = {frame->scene, frame->seed, frame->region, {&range, 1, 1}};
    return !counts.min || film->has_gaps || partial_write(&part, picture, error);
}

/* `stored` is the part of the frame that the layers are to hold. The film's region lies in it. */
static Picture *resolve(const Film *film, const PassMetadata *metadata, Tile stored, int threads,
                        Error *error)
{
    Picture *picture = picture_create(stored.width, stored.height, threads, error);
    if (!picture) {
        return NULL;
    }
    const Tile region = film->frame.region;
    picture->canvas = (Canvas){film->frame.width, film->frame.height, stored.x, stored.y};
    picture->region = (Tile){region.x - stored.x, region.y - stored.y, region.width, region.height};
    Resolver resolver = {.film = film, .metadata = metadata, .picture = picture};
    bool ok = true;
    for (size_t i = 0; ok && pass_type(i); i++) {
        ok = !(film->frame.layout.passes >> i & 1) || add_pass(&resolver, pass_type(i), error);
    }
    ok = ok &&
         parallel_for(threads, region.height, PIXELS_PER_TASK / region.width, resolve_rows,
                      &resolver, error) &&
         catcher_add_layers(film, picture, error) &&
         (transform_determinant(&metadata->from_rec709) == 0 ||
          picture_set_working_space(picture, &metadata->from_rec709, error)) &&
         (metadata->bake.type ? bake_compose(picture, &metadata->bake, error)
                              : record_sample_range(film, picture, error));
    ARRAY_FREE(&resolver.jobs);
    if (!ok) {
        cleave_picture_destroy(picture);
        return NULL;
    }
    catcher_compose(picture, catcher_foreground(picture), NULL);
    return picture;
}

Picture *film_resolve(const Film *film, const PassMetadata *metadata, int threads, Error *error)
{
    return resolve(film, metadata, (Tile){0, 0, film->frame.width, film->frame.height}, threads,
                   error);
}

Picture *film_resolve_rows(const Film *film, const PassMetadata *metadata, uint32_t rows,
                           PassSet passes, Error *error)
{
    Film part = *film;
    Tile *region = &part.frame.region;
    region->y += region->height - rows;
    region->height = rows;
    const size_t first = film_index(film, region->x, region->y);
    part.sums = film_sums(film, first);
    part.far_slots = film_sums_from(film, first).far_slots;
    part.samples += first;
    part.noise = NULL;
    part.frame.layout.passes &= metadata->bake.type ? ALL_PASSES : passes_with_divisors(passes) | 1;
    return resolve(&part, metadata, *region, film->threads, error);
}

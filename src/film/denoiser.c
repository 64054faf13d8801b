/* Opens Open Image Denoise's device in the background, and runs its filters. Pictures go through
 * the library's own buffers, which the host and any device can reach, so a GPU takes the CPU's
 * path. */
#include "film/denoiser.h"

#include "base/log.h"
#include "base/machine.h"
#include "base/parallel.h"
#include "base/sized.h"
#include "film/oidn.h"

#include <pthread.h>
#include <string.h>

enum { IMAGE_COLOR, IMAGE_ALBEDO, IMAGE_NORMAL, IMAGE_KINDS };
enum { CHANNELS = 3, PIXELS_PER_TASK = 1 << 16 };

static const char *const image_roles[IMAGE_KINDS] = {"color", "albedo", "normal"};

typedef struct FilterShape {
    uint32_t width, height;
    uint32_t images; /* The colour, and the guides that follow it. */
} FilterShape;

/* Each filter replaces its own image. A guide has one only if it is prefiltered. */
typedef struct FilterSet {
    FilterShape shape;
    void *buffers[IMAGE_KINDS], *filters[IMAGE_KINDS];
} FilterSet;

struct cleave_denoiser {
    Oidn oidn;
    cleave_denoiser_options options;
    void *device;
    bool is_on_gpu;
    FilterSet unguided, guided;
    pthread_t opener; /* It owns all the rest while `is_opening`. */
    bool is_opening;
};

typedef struct CopyJob {
    const Picture *picture;
    const Layer *layer;
    float *packed;
    bool is_to_layer;
} CopyJob;

static bool check(const Denoiser *denoiser, Error *error)
{
    const char *message = NULL;
    const bool ok = !denoiser->oidn.GetDeviceError(denoiser->device, &message) && denoiser->device;
    return ok || FAIL(error, CLEAVE_ERROR_DEVICE, "Open Image Denoise failed: %s",
                      message ? message : "it gave no reason");
}

static void release_set(const Oidn *oidn, FilterSet *set)
{
    for (size_t i = 0; i < IMAGE_KINDS; i++) {
        if (set->filters[i]) {
            oidn->ReleaseFilter(set->filters[i]);
        }
        if (set->buffers[i]) {
            oidn->ReleaseBuffer(set->buffers[i]);
        }
    }
    *set = (FilterSet){0};
}

static void close_device(Denoiser *denoiser)
{
    release_set(&denoiser->oidn, &denoiser->unguided);
    release_set(&denoiser->oidn, &denoiser->guided);
    if (denoiser->device) {
        denoiser->oidn.ReleaseDevice(denoiser->device);
    }
    denoiser->device = NULL;
}

/* The library's default is its best GPU, else the CPU. */
static bool open_device(Denoiser *denoiser, Error *error)
{
    const Oidn *oidn = &denoiser->oidn;
    if (denoiser->device) {
        return true;
    }
    void *device = denoiser->device =
        oidn->NewDevice(denoiser->options.use_gpu ? OIDN_DEVICE_DEFAULT : OIDN_DEVICE_CPU);
    denoiser->is_on_gpu =
        device ? oidn->GetDeviceInt(device, "type") != OIDN_DEVICE_CPU : denoiser->options.use_gpu;
    if (device && !denoiser->is_on_gpu) {
        oidn->SetDeviceInt(device, "numThreads", denoiser->options.threads);
        oidn->SetDeviceBool(device, "setAffinity", false);
    }
    if (device) {
        oidn->CommitDevice(device);
    }
    return check(denoiser, error);
}

static bool add_filter(const Denoiser *denoiser, FilterSet *set, size_t image, Error *error)
{
    static const int qualities[] = {OIDN_QUALITY_HIGH, OIDN_QUALITY_BALANCED, OIDN_QUALITY_FAST};
    const Oidn *oidn = &denoiser->oidn;
    void *filter = set->filters[image] = oidn->NewFilter(denoiser->device, "RT");
    if (!filter) {
        return check(denoiser, error);
    }
    const FilterShape shape = set->shape;
    for (size_t i = image; i < (image == IMAGE_COLOR ? shape.images : image + 1); i++) {
        oidn->SetFilterImage(filter, image_roles[i], set->buffers[i], OIDN_FORMAT_FLOAT3,
                             shape.width, shape.height, 0, 0, 0);
    }
    oidn->SetFilterImage(filter, "output", set->buffers[image], OIDN_FORMAT_FLOAT3, shape.width,
                         shape.height, 0, 0, 0);
    oidn->SetFilterInt(filter, "quality", qualities[denoiser->options.quality]);
    if (image == IMAGE_COLOR) {
        oidn->SetFilterBool(filter, "hdr", true);
        oidn->SetFilterBool(filter, "cleanAux",
                            shape.images > 1 &&
                                denoiser->options.prefilter != CLEAVE_PREFILTER_FAST);
    }
    oidn->CommitFilter(filter);
    return check(denoiser, error);
}

/* After a failure, here and below, the device must be closed. */
static FilterSet *set_up(Denoiser *denoiser, FilterShape shape, Error *error)
{
    FilterSet *set = shape.images > 1 ? &denoiser->guided : &denoiser->unguided;
    if (memcmp(&set->shape, &shape, sizeof shape) == 0) {
        return set;
    }
    release_set(&denoiser->oidn, set);
    set->shape = shape;
    const size_t bytes = (size_t)shape.width * shape.height * CHANNELS * sizeof(float);
    bool ok = open_device(denoiser, error);
    for (size_t i = 0; ok && i < shape.images; i++) {
        set->buffers[i] = denoiser->oidn.NewBuffer(denoiser->device, bytes);
        ok = check(denoiser, error);
    }
    const bool prefilters = denoiser->options.prefilter == CLEAVE_PREFILTER_ACCURATE;
    for (size_t i = 0; ok && i < (prefilters ? shape.images : 1); i++) {
        ok = add_filter(denoiser, set, i, error);
    }
    return ok ? set : NULL;
}

static bool execute(const Denoiser *denoiser, const FilterSet *set, Error *error)
{
    for (size_t i = IMAGE_KINDS; i-- > 0;) {
        if (set->filters[i]) {
            denoiser->oidn.ExecuteFilter(set->filters[i]);
        }
    }
    return check(denoiser, error);
}

/* Closes the device that has failed, and tells whether the CPU is still to be tried. */
static bool fall_back(Denoiser *denoiser, const Error *failure)
{
    const bool was_on_gpu = denoiser->is_on_gpu && denoiser->options.use_gpu;
    if (was_on_gpu) {
        const Log log = {denoiser->options.log, denoiser->options.log_user, false};
        Error notice = *failure;
        error_prefix(&notice, "Denoising on the CPU instead of the GPU. ");
        log_text(&log, CLEAVE_LOG_DETAIL, notice.message);
        denoiser->options.use_gpu = false;
    }
    close_device(denoiser);
    denoiser->is_on_gpu = false;
    return was_on_gpu;
}

static uint32_t image_count(const Denoiser *denoiser)
{
    return IMAGE_KINDS - (uint32_t)denoiser->options.guides;
}

/* A GPU loads its kernels at their first launch, so it filters once, whatever the buffers hold. */
static bool get_ready(Denoiser *denoiser, Error *error)
{
    const FilterShape shape = {denoiser->options.width, denoiser->options.height,
                               image_count(denoiser)};
    if (!shape.width || !shape.height) {
        return open_device(denoiser, error);
    }
    const FilterSet *set = set_up(denoiser, shape, error);
    return set && (!denoiser->is_on_gpu || execute(denoiser, set, error));
}

/* A failure of the CPU is left for the first picture to meet again. */
static void *open_in_background(void *argument)
{
    Error failure;
    while (!get_ready(argument, &failure) && fall_back(argument, &failure)) {
    }
    return NULL;
}

static void wait_until_open(Denoiser *denoiser)
{
    if (denoiser->is_opening) {
        pthread_join(denoiser->opener, NULL);
        denoiser->is_opening = false;
    }
}

cleave_denoiser *cleave_denoiser_create(const cleave_denoiser_options *options, cleave_error *error)
{
    Denoiser made = {0};
    if (!sized_read(&made.options, sizeof made.options, options, error)) {
        return NULL;
    }
    if ((unsigned)made.options.quality > CLEAVE_DENOISE_FAST ||
        (unsigned)made.options.prefilter > CLEAVE_PREFILTER_ACCURATE ||
        (unsigned)made.options.guides > CLEAVE_GUIDES_NONE || made.options.threads < 0) {
        error_set(error, CLEAVE_ERROR_ARGUMENT,
                  "the denoiser's quality, prefilter, guides or threads is out of range");
        return NULL;
    }
    Denoiser *denoiser =
        oidn_open(&made.oidn, error) ? memory_copy(&made, 1, sizeof made, error) : NULL;
    if (denoiser) {
        denoiser->is_opening = !thread_start(&denoiser->opener, open_in_background, denoiser);
    }
    return denoiser;
}

void cleave_denoiser_destroy(cleave_denoiser *denoiser)
{
    if (denoiser) {
        wait_until_open(denoiser);
        close_device(denoiser);
        memory_free(denoiser);
    }
}

bool cleave_denoiser_uses_gpu(cleave_denoiser *denoiser)
{
    wait_until_open(denoiser);
    return denoiser->is_on_gpu;
}

bool cleave_denoiser_check(cleave_error *error)
{
    Denoiser denoiser = {.options.threads = 1};
    const bool ok = oidn_open(&denoiser.oidn, error) && open_device(&denoiser, error);
    close_device(&denoiser);
    return ok;
}

static bool copy_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const CopyJob *job = context;
    const Tile region = job->picture->region;
    const size_t step = job->layer->pass.channel_count;
    for (size_t y = begin; y < end; y++) {
        float *own = job->layer->values + ((region.y + y) * job->picture->width + region.x) * step;
        float *packed = job->packed + y * region.width * CHANNELS;
        for (size_t x = 0; x < region.width; x++, own += step, packed += CHANNELS) {
            memcpy(job->is_to_layer ? own : packed, job->is_to_layer ? packed : own,
                   CHANNELS * sizeof *own);
        }
    }
    return true;
}

static void copy(CopyJob job)
{
    const Tile region = job.picture->region;
    parallel_for(job.picture->threads, region.height, PIXELS_PER_TASK / region.width, copy_rows,
                 &job, NULL);
}

static bool try_filter(Denoiser *denoiser, const Picture *picture, const Layer *const *inputs,
                       const Layer *clean, Error *error)
{
    FilterShape shape = {picture->region.width, picture->region.height, 1};
    while (shape.images < MIN(image_count(denoiser), IMAGE_KINDS) && inputs[shape.images]) {
        shape.images++;
    }
    const FilterSet *set = set_up(denoiser, shape, error);
    const Oidn *oidn = &denoiser->oidn;
    for (size_t i = 0; set && i < shape.images; i++) {
        copy((CopyJob){picture, inputs[i], oidn->GetBufferData(set->buffers[i]), false});
    }
    const bool ok = set && execute(denoiser, set, error);
    if (ok) {
        copy((CopyJob){picture, clean, oidn->GetBufferData(set->buffers[IMAGE_COLOR]), true});
    }
    return ok;
}

bool denoiser_filter(Denoiser *denoiser, const Picture *picture, const Layer *noisy,
                     const Layer *clean, bool is_guided, Error *error)
{
    const Layer *const inputs[IMAGE_KINDS] = {
        noisy, is_guided ? picture_find_layer(picture, "denoising_albedo") : NULL,
        picture_find_layer(picture, "denoising_normal")};
    wait_until_open(denoiser);
    Error failure;
    while (!try_filter(denoiser, picture, inputs, clean, &failure)) {
        if (!fall_back(denoiser, &failure)) {
            return FAIL(error, failure.status, "%s", failure.message);
        }
    }
    return true;
}

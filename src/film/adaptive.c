/* Adaptive sampling's estimate of each pixel's error, and its test of convergence.
 *
 * The samples between two checks are a batch, and the scatter of a pixel's batch means estimates
 * the error of their mean. That needs nothing from the kernel, and it sees what stratified samples
 * gain within a batch, which the variance of single samples would not. */
#include "film/adaptive.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>

/* Makes a threshold mean about what it does in Cycles. */
#define THRESHOLD_SCALE 5.0f

enum { MIN_BATCHES = 4, ROW_GRAIN = 16 };

typedef struct ConvergenceCheck {
    Film *film;
    uint32_t samples;
    uint32_t batches; /* The one that has just ended included. */
    uint8_t *noisy;   /* For each pixel. */
} ConvergenceCheck;

uint32_t adaptive_default_min_samples(float threshold)
{
    return (uint32_t)fminf(fmaxf(ceilf(16 / powf(threshold, 0.3f)), MIN_BATCHES), 4096);
}

static uint32_t power_of_two_below(uint32_t number)
{
    return number ? 1U << (31 - __builtin_clz(number)) : 0;
}

/* Batches are aligned powers of two, which are the well stratified runs of the sequence. They grow
 * because each check makes the devices hand over their films. */
static uint32_t check_after(const FilmFrame *frame, uint32_t samples)
{
    const uint32_t first = power_of_two_below(MAX(frame->min_samples / MIN_BATCHES, 1));
    return samples + MAX(first, power_of_two_below(samples) / 4);
}

uint32_t adaptive_next_check(const Film *film)
{
    return film->noise ? check_after(&film->frame, film->last_check_samples) : UINT32_MAX;
}

/* Welford's update, for batches of unequal size. Returns the error that the eye would see. */
static float estimate_pixel_error(const ConvergenceCheck *check, size_t index)
{
    const Film *film = check->film;
    PixelVariance *noise = &film->noise[index];
    const double scale = film->frame.exposure / ((double)FILM_ONE * check->samples);
    const int64_t *sums = film_sums(film, index);
    const uint32_t caught = film->frame.layout.params.offset[PASS_CAUGHT];
    float change = 0;
    float brightness = 0;
    for (int channel = 0; channel < 3; channel++) {
        const double on_catchers = caught == NONE ? 0 : (double)sums[caught + channel];
        const float mean = (float)(((double)sums[channel] + on_catchers) * scale);
        change += fabsf(mean - noise->mean[channel]);
        brightness += fabsf(mean);
        noise->mean[channel] = mean;
    }
    const float now = (float)check->samples;
    const float before = (float)film->last_check_samples;
    noise->squared_deviations += change * change * before * now / (now - before);
    const float error =
        sqrtf(noise->squared_deviations / (now * (float)MAX(check->batches - 1, 1)));
    return error / (1e-4f + (brightness < 1 ? sqrtf(brightness) : brightness));
}

static bool estimate_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const ConvergenceCheck *check = context;
    const FilmFrame *frame = &check->film->frame;
    for (size_t i = begin * frame->region.width; i < end * frame->region.width; i++) {
        check->noisy[i] =
            !film_is_converged(check->film, i) &&
            estimate_pixel_error(check, i) >= frame->noise_threshold * THRESHOLD_SCALE;
    }
    return true;
}

/* A pixel may only have been lucky, so it goes on for as long as any neighbour is noisy. */
static bool is_near_noise(const ConvergenceCheck *check, size_t x, size_t y)
{
    const Tile *region = &check->film->frame.region;
    bool noisy = false;
    for (size_t row = MAX(y, 1) - 1; row <= MIN(y + 1, region->height - 1); row++) {
        for (size_t column = MAX(x, 1) - 1; column <= MIN(x + 1, region->width - 1); column++) {
            noisy |= check->noisy[row * region->width + column];
        }
    }
    return noisy;
}

static bool mark_converged_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const ConvergenceCheck *check = context;
    const size_t width = check->film->frame.region.width;
    for (size_t y = begin; y < end; y++) {
        for (size_t x = 0; x < width; x++) {
            if (!is_near_noise(check, x, y)) {
                check->film->noise[y * width + x].squared_deviations = -1;
            }
        }
    }
    return true;
}

bool adaptive_check_convergence(Film *film, int threads, Error *error)
{
    ConvergenceCheck check = {film, adaptive_next_check(film), 0,
                              NEW(uint8_t, film_pixel_count(film), error)};
    if (!check.noisy) {
        return false;
    }
    for (uint32_t at = 0; at < check.samples; at = check_after(&film->frame, at)) {
        check.batches++;
    }
    const size_t rows = film->frame.region.height;
    parallel_for(threads, rows, ROW_GRAIN, estimate_rows, &check, NULL);
    if (check.samples >= MAX(film->frame.min_samples, MIN_BATCHES)) {
        parallel_for(threads, rows, ROW_GRAIN, mark_converged_rows, &check, NULL);
    }
    film->last_check_samples = check.samples;
    memory_free(check.noisy);
    return true;
}

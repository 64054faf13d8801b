/* The samples between two looks are a batch, and the scatter of a pixel's batch means estimates the
 * error of their mean. That needs nothing from the kernel, and it sees what stratified samples gain
 * within a batch, which the variance of single samples would not. */
#include "film/adaptive.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>

/* Makes a threshold mean about what it does in Cycles. */
#define THRESHOLD_SCALE 5.0f

enum { LEAST_BATCHES = 4, ROW_GRAIN = 16 };

typedef struct Look {
    Film *film;
    uint32_t samples;
    uint32_t batches; /* The one that has just ended included. */
    uint8_t *noisy;   /* For each pixel. */
} Look;

uint32_t adaptive_default_min_samples(float threshold)
{
    return (uint32_t)fminf(fmaxf(ceilf(16 / powf(threshold, 0.3f)), LEAST_BATCHES), 4096);
}

static uint32_t power_of_two_below(uint32_t number)
{
    return number ? 1U << (31 - __builtin_clz(number)) : 0;
}

/* Batches are aligned powers of two, which are the well stratified runs of the sequence. They grow
 * because each look makes the devices hand over their films. */
static uint32_t look_after(const FilmFrame *frame, uint32_t samples)
{
    const uint32_t first = power_of_two_below(MAX(frame->min_samples / LEAST_BATCHES, 1));
    return samples + MAX(first, power_of_two_below(samples) / 4);
}

uint32_t adaptive_next_look(const Film *film)
{
    return film->noise ? look_after(&film->frame, film->examined_at) : UINT32_MAX;
}

/* Welford's update, for batches of unequal size. Returns the error that the eye would see. */
static float measure_pixel(const Look *look, size_t index)
{
    const Film *film = look->film;
    PixelNoise *noise = &film->noise[index];
    const double scale = film->frame.exposure / ((double)FILM_ONE * look->samples);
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
    const float now = (float)look->samples;
    const float before = (float)film->examined_at;
    noise->spread += change * change * before * now / (now - before);
    const float error = sqrtf(noise->spread / (now * (float)MAX(look->batches - 1, 1)));
    return error / (1e-4f + (brightness < 1 ? sqrtf(brightness) : brightness));
}

static bool measure_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const Look *look = context;
    const FilmFrame *frame = &look->film->frame;
    for (size_t i = begin * frame->region.width; i < end * frame->region.width; i++) {
        look->noisy[i] = !film_is_converged(look->film, i) &&
                         measure_pixel(look, i) >= frame->noise_threshold * THRESHOLD_SCALE;
    }
    return true;
}

/* A pixel may only have been lucky, so it goes on for as long as any neighbour is noisy. */
static bool is_near_noise(const Look *look, size_t x, size_t y)
{
    const Tile *region = &look->film->frame.region;
    bool noisy = false;
    for (size_t row = MAX(y, 1) - 1; row <= MIN(y + 1, region->height - 1); row++) {
        for (size_t column = MAX(x, 1) - 1; column <= MIN(x + 1, region->width - 1); column++) {
            noisy |= look->noisy[row * region->width + column];
        }
    }
    return noisy;
}

static bool retire_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const Look *look = context;
    const size_t width = look->film->frame.region.width;
    for (size_t y = begin; y < end; y++) {
        for (size_t x = 0; x < width; x++) {
            if (!is_near_noise(look, x, y)) {
                look->film->noise[y * width + x].spread = -1;
            }
        }
    }
    return true;
}

bool adaptive_examine(Film *film, int threads, Error *error)
{
    Look look = {film, adaptive_next_look(film), 0, NEW(uint8_t, film_pixel_count(film), error)};
    if (!look.noisy) {
        return false;
    }
    for (uint32_t at = 0; at < look.samples; at = look_after(&film->frame, at)) {
        look.batches++;
    }
    const size_t rows = film->frame.region.height;
    parallel_for(threads, rows, ROW_GRAIN, measure_rows, &look, NULL);
    if (look.samples >= MAX(film->frame.min_samples, LEAST_BATCHES)) {
        parallel_for(threads, rows, ROW_GRAIN, retire_rows, &look, NULL);
    }
    film->examined_at = look.samples;
    memory_free(look.noisy);
    return true;
}

/* Allocates the host's film, and counts its samples. */
#include "film/film.h"

#include "base/machine.h"
#include "base/memory.h"
#include "base/parallel.h"

enum { TOUCH_GRAIN = 1 << 22 };

uint64_t film_bytes(const FilmFrame *frame)
{
    const uint64_t pixel_bytes = frame->layout.params.stride * sizeof(int64_t) + sizeof(uint32_t) +
                                 (frame->noise_threshold > 0 ? sizeof(PixelVariance) : 0);
    return pixel_bytes * frame->region.width * frame->region.height;
}

/* The system would grant the memory, and then kill the process for using it. */
static bool check_fits_machine(const FilmFrame *frame, Error *error)
{
    const double machine = (double)machine_memory_bytes();
    const double needed = (double)film_bytes(frame);
    if (machine > 0 && needed > machine) {
        return FAIL(error, CLEAVE_ERROR_MEMORY,
                    "a film of %u x %u pixels needs %.1f GB, and this machine has %.1f GB",
                    frame->region.width, frame->region.height, needed / 1e9, machine / 1e9);
    }
    return true;
}

static bool touch_pages(void *block, size_t begin, size_t end, Error *error)
{
    (void)error;
    memory_make_resident((char *)block + begin, end - begin);
    return true;
}

static void *new_resident(size_t count, size_t size, int threads, Error *error)
{
    void *block = memory_new_sequential(count, size, error);
    if (block) {
        parallel_for(threads, count * size, TOUCH_GRAIN, touch_pages, block, NULL);
    }
    return block;
}

bool film_create(Film *film, const FilmFrame *frame, int threads, Error *error)
{
    *film = (Film){.frame = *frame, .threads = threads};
    const size_t pixels = film_pixel_count(film);
    film->pixel = pixel_sums(&frame->layout.params, frame->layout.features);
    film->stride = near_offset(film->pixel, film->pixel.count);
    bool ok = check_fits_machine(frame, error);
    if (ok) {
        film->sums = new_resident(pixels, film->stride * sizeof(int64_t), threads, error);
        film->samples = new_resident(pixels, sizeof(uint32_t), threads, error);
        ok = film->sums && film->samples;
    }
    if (ok && film->pixel.mattes) {
        film->far_slots =
            memory_new_sequential(pixels * film->pixel.mattes * FAR_SLOTS, sizeof(int64_t), error);
        ok = film->far_slots;
    }
    if (ok && frame->noise_threshold > 0) {
        film->noise = new_resident(pixels, sizeof(PixelVariance), threads, error);
        ok = film->noise;
    }
    if (!ok) {
        film_release(film);
    }
    return ok;
}

void film_release(Film *film)
{
    memory_free(film->sums);
    memory_free(film->far_slots);
    memory_free(film->samples);
    memory_free(film->noise);
    *film = (Film){0};
}

void film_drop_rows(Film *film, uint32_t rows)
{
    film->frame.region.height -= rows;
    const size_t bytes = film_pixel_count(film) * sizeof(int64_t); /* Of one sum of each. */
    if (!bytes) {
        film_release(film);
        return;
    }
    film->sums = memory_shrink(film->sums, bytes * film->stride);
    if (film->far_slots) {
        film->far_slots = memory_shrink(film->far_slots, bytes * film->pixel.mattes * FAR_SLOTS);
    }
}

void film_read_pixel(const Film *film, size_t index, int64_t *sums)
{
    const PixelSums pixel = film->pixel;
    const int64_t *own = film_sums(film, index);
    memcpy(sums, own, pixel.first_slot * sizeof *sums);
    uint32_t at = pixel.first_slot;
    for (size_t i = 0; i < pixel.mattes; i++, at += MATTE_SLOTS) {
        film_load_matte(film, index, i, sums + at);
    }
    memcpy(sums + at, own + near_offset(pixel, at), (pixel.count - at) * sizeof *sums);
}

void film_write_pixel(Film *film, size_t index, const int64_t *sums)
{
    const PixelSums pixel = film->pixel;
    int64_t *own = film_sums(film, index);
    memcpy(own, sums, pixel.first_slot * sizeof *sums);
    uint32_t at = pixel.first_slot;
    for (size_t i = 0; i < pixel.mattes; i++, at += MATTE_SLOTS) {
        matte_store(sums + at, own + near_offset(pixel, at),
                    film->far_slots + (index * pixel.mattes + i) * FAR_SLOTS);
    }
    memcpy(own + near_offset(pixel, at), sums + at, (pixel.count - at) * sizeof *sums);
}

SampleCounts film_sample_counts(const Film *film)
{
    SampleCounts counts = {.min = UINT32_MAX};
    const size_t pixels = film_pixel_count(film);
    for (size_t i = 0; i < pixels; i++) {
        counts.min = MIN(counts.min, film->samples[i]);
        counts.max = MAX(counts.max, film->samples[i]);
        counts.total += film->samples[i];
    }
    return counts;
}

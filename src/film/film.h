/* The host's film: what the devices have added up so far. */
#ifndef CLEAVE_FILM_FILM_H
#define CLEAVE_FILM_FILM_H

#include "compiled/host_sums.h"
#include "film/passes.h"
#include "film/scene_identity.h"

/* What adaptive sampling knows of a pixel. */
typedef struct PixelVariance {
    float mean[3];            /* At the last check. */
    float squared_deviations; /* Of the means of its batches of samples; negative once it is
                                 finished. */
} PixelVariance;

/* Which render a film holds. Films that agree in all this can go on from each other. */
typedef struct FilmFrame {
    uint32_t width, height;
    Tile region; /* Only this part is rendered. */
    FilmLayout layout;
    float exposure;
    uint32_t first_sample;
    float noise_threshold; /* 0 turns adaptive sampling off. */
    uint32_t min_samples;  /* Of adaptive sampling. */
    uint32_t seed;
    SceneIdentity scene;
} FilmFrame;

/* The arrays cover the region, row by row from the top. */
typedef struct Film {
    FilmFrame frame;
    PixelSums pixel;
    uint32_t stride; /* The sums of a pixel, without its far slots. */
    int64_t *sums, *far_slots;
    /* A pixel with n here holds exactly the n samples from `first_sample` on, unless `has_gaps`:
     * a device has failed and some that it lost have not been done again. */
    uint32_t *samples;
    bool has_gaps;
    PixelVariance *noise;        /* NULL without adaptive sampling. */
    uint32_t last_check_samples; /* The samples that the unfinished pixels had at the last check. */
    int threads;                 /* For loops over all its pixels. */
    /* It began with an earlier release's checkpoint. Its own then keep that version and scene,
     * since the add-on must go on rendering it as that release did. */
    bool is_inherited;
    SceneIdentity stored_scene;
} Film;

uint64_t film_bytes(const FilmFrame *frame);

/* Makes an empty film, with its usual pages in memory so that filling it later is quick. */
bool film_create(Film *film, const FilmFrame *frame, int threads, Error *error);
void film_release(Film *film);

/* Gives back the sums of the region's last rows. A film that has none left is released. */
void film_drop_rows(Film *film, uint32_t rows);

static inline size_t film_pixel_count(const Film *film)
{
    return (size_t)film->frame.region.width * film->frame.region.height;
}

/* The index in the arrays of a pixel of the picture. */
static inline size_t film_index(const Film *film, uint32_t x, uint32_t y)
{
    const Tile *region = &film->frame.region;
    return (size_t)(y - region->y) * region->width + (x - region->x);
}

static inline int64_t *film_sums(const Film *film, size_t index)
{
    return film->sums + index * film->stride;
}

static inline HostSums film_sums_from(const Film *film, size_t index)
{
    const size_t skipped = index * film->pixel.mattes * FAR_SLOTS;
    return (HostSums){film_sums(film, index), film->frame.region.width,
                      film->far_slots ? film->far_slots + skipped : NULL};
}

/* All the slots of one of the Cryptomattes that the film has, counted from 0. */
static inline void film_load_matte(const Film *film, size_t index, size_t matte,
                                   int64_t slots[MATTE_SLOTS])
{
    matte_load(film_sums(film, index) + film->pixel.first_slot + matte * NEAR_SLOTS,
               film->far_slots + (index * film->pixel.mattes + matte) * FAR_SLOTS, slots);
}

/* To and from the layout of devices and files. Only an empty pixel may be written. */
void film_read_pixel(const Film *film, size_t index, int64_t *sums);
void film_write_pixel(Film *film, size_t index, const int64_t *sums);

/* Whether adaptive sampling has finished with a pixel. */
static inline bool film_is_converged(const Film *film, size_t index)
{
    return film->noise && film->noise[index].squared_deviations < 0;
}

typedef struct SampleCounts {
    uint32_t min, max;
    uint64_t total;
} SampleCounts;

SampleCounts film_sample_counts(const Film *film);

#endif

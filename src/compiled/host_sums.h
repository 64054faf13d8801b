/* How the host keeps a film's sums. Few pixels fill more than two of a Cryptomatte's slots, so only
 * those lie among a pixel's other sums. The rest are in an array whose pages are touched only where
 * they are needed. */
#ifndef CLEAVE_COMPILED_HOST_SUMS_H
#define CLEAVE_COMPILED_HOST_SUMS_H

#include "base/memory.h"
#include "kernel/data/features.h"
#include "kernel/data/film.h"

#include <string.h>

enum { NEAR_SLOTS = 2, FAR_SLOTS = MATTE_SLOTS - NEAR_SLOTS };

/* A pixel as devices and files have it: plain sums, whole Cryptomattes, and more plain sums. */
typedef struct PixelSums {
    uint32_t count;
    uint32_t first_slot, mattes;
} PixelSums;

/* A pixel of a film, and those that follow it. */
typedef struct HostSums {
    int64_t *sums;
    size_t row_pixels;
    int64_t *far_slots; /* NULL if all slots are among the sums, as on a device. */
} HostSums;

static inline PixelSums pixel_sums(const FilmParams *layout, uint64_t features)
{
    PixelSums pixel = {layout->stride, layout->stride, 0};
    for (uint32_t i = 0; (features & FEATURE_CRYPTOMATTE) && i < MATTE_COUNT; i++) {
        pixel.first_slot = MIN(pixel.first_slot, layout->offset[PASS_MATTE_OBJECT + i]);
        pixel.mattes += layout->offset[PASS_MATTE_OBJECT + i] != NONE;
    }
    return pixel;
}

/* Where a pass starts, or a pixel ends, once the far slots are taken out. */
static inline uint32_t near_offset(PixelSums pixel, uint32_t offset)
{
    const uint32_t passed = offset > pixel.first_slot ? offset - pixel.first_slot : 0;
    return offset - MIN(passed / MATTE_SLOTS, pixel.mattes) * FAR_SLOTS;
}

/* Slots fill in order, so an empty one is followed by no other. */
static inline void matte_load(const int64_t *near_slots, const int64_t *far_slots,
                              int64_t slots[MATTE_SLOTS])
{
    static const int64_t empty[FAR_SLOTS];
    memcpy(slots, near_slots, NEAR_SLOTS * sizeof *slots);
    memcpy(slots + NEAR_SLOTS, slots[NEAR_SLOTS - 1] ? far_slots : empty, sizeof empty);
}

static inline void matte_store(const int64_t slots[MATTE_SLOTS], int64_t *near_slots,
                               int64_t *far_slots)
{
    memcpy(near_slots, slots, NEAR_SLOTS * sizeof *slots);
    if (slots[NEAR_SLOTS]) {
        memcpy(far_slots, slots + NEAR_SLOTS, FAR_SLOTS * sizeof *slots);
    }
}

#endif

/* Adds a device's film to the host's. */
#include "device/film_sums.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "compiled/stored.h"
#include "kernel/data/features.h"

enum { SUMS_PER_TASK = 1 << 17 };

typedef struct FilmRows {
    int64_t *sums;
    const int64_t *added;
    size_t row_pixels, width;
    PixelSums pixel;
} FilmRows;

PixelSums pixel_sums(const FilmParams *layout, uint64_t features)
{
    const uint32_t *mattes = &layout->offset[PASS_MATTE_OBJECT];
    return (PixelSums){layout->stride, features & FEATURE_CRYPTOMATTE
                                           ? MIN(mattes[0], MIN(mattes[1], mattes[2]))
                                           : layout->stride};
}

static void add_saturating(int64_t *sums, const int64_t *added, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const int64_t sum = (int64_t)((uint64_t)sums[i] + (uint64_t)added[i]);
        const bool wrapped = ((sums[i] ^ sum) & (added[i] ^ sum)) < 0;
        sums[i] = wrapped ? (added[i] < 0 ? INT64_MIN : INT64_MAX) : sum;
    }
}

static void matte_slots_add(int64_t *slots, const int64_t *added)
{
    for (const int64_t *next = added; next < added + MATTE_SLOTS && *next; next++) {
        int64_t *lightest = slots;
        int64_t *own = NULL;
        for (int64_t *slot = slots; !own && slot < slots + MATTE_SLOTS; slot++) {
            own = matte_slot_id(*slot) == matte_slot_id(*next) ? slot : NULL;
            lightest = matte_slot_weight(*slot) < matte_slot_weight(*lightest) ? slot : lightest;
        }
        if (own) {
            *own += MIN(matte_slot_weight(*next), UINT32_MAX - matte_slot_weight(*own));
        } else if (matte_slot_weight(*next) > matte_slot_weight(*lightest)) {
            *lightest = *next;
        }
    }
}

static void add_row(int64_t *sums, const int64_t *added, size_t width, PixelSums pixel)
{
    if (pixel.plain == pixel.count) {
        add_saturating(sums, added, width * pixel.count);
        return;
    }
    for (size_t x = 0; x < width; x++, sums += pixel.count, added += pixel.count) {
        add_saturating(sums, added, pixel.plain);
        for (uint32_t at = pixel.plain; at < pixel.count; at += MATTE_SLOTS) {
            matte_slots_add(sums + at, added + at);
        }
    }
}

static bool add_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const FilmRows *rows = context;
    for (size_t y = begin; y < end; y++) {
        add_row(rows->sums + y * rows->row_pixels * rows->pixel.count,
                rows->added + y * rows->width * rows->pixel.count, rows->width, rows->pixel);
    }
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the job writes `sums`. */
void film_sums_add(int64_t *sums, size_t row_pixels, const int64_t *added, Tile tile,
                   PixelSums pixel, int threads)
{
    FilmRows rows = {sums, added, row_pixels, tile.width, pixel};
    parallel_for(threads, tile.height, SUMS_PER_TASK / ((size_t)tile.width * pixel.count), add_rows,
                 &rows, NULL);
}

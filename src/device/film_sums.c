/* Adds a device's film to the host's. */
#include "device/film_sums.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "compiled/stored.h"

enum { SUMS_PER_TASK = 1 << 17 };

typedef struct FilmRows {
    HostSums host;
    const int64_t *added;
    size_t width;
    PixelSums pixel;
} FilmRows;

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

static void add_matte(int64_t *near_slots, int64_t *far_slots, const int64_t *added)
{
    if (!*near_slots && !added[1]) { /* The usual first collection. */
        *near_slots = matte_slot_weight(*added) ? *added : 0;
        return;
    }
    int64_t slots[MATTE_SLOTS];
    matte_load(near_slots, far_slots, slots);
    matte_slots_add(slots, added);
    matte_store(slots, near_slots, far_slots);
}

static void add_pixel_with_mattes(const FilmRows *rows, size_t index, const int64_t *added)
{
    const PixelSums pixel = rows->pixel;
    int64_t *far_slots = rows->host.far_slots;
    int64_t *sums =
        rows->host.sums + index * (far_slots ? near_offset(pixel, pixel.count) : pixel.count);
    add_saturating(sums, added, pixel.first_slot);
    sums += pixel.first_slot;
    uint32_t at = pixel.first_slot;
    for (size_t i = 0; i < pixel.mattes; i++, at += MATTE_SLOTS) {
        add_matte(sums,
                  far_slots ? far_slots + (index * pixel.mattes + i) * FAR_SLOTS
                            : sums + NEAR_SLOTS,
                  added + at);
        sums += far_slots ? NEAR_SLOTS : MATTE_SLOTS;
    }
    add_saturating(sums, added + at, pixel.count - at);
}

static bool add_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const FilmRows *rows = context;
    const size_t count = rows->pixel.count;
    for (size_t y = begin; y < end; y++) {
        const size_t first = y * rows->host.row_pixels;
        const int64_t *added = rows->added + y * rows->width * count;
        if (!rows->pixel.mattes) {
            add_saturating(rows->host.sums + first * count, added, rows->width * count);
        }
        for (size_t x = 0; rows->pixel.mattes && x < rows->width; x++) {
            add_pixel_with_mattes(rows, first + x, added + x * count);
        }
    }
    return true;
}

void film_sums_add(HostSums host, const int64_t *added, Tile tile, PixelSums pixel, int threads)
{
    FilmRows rows = {host, added, tile.width, pixel};
    parallel_for(threads, tile.height, SUMS_PER_TASK / ((size_t)tile.width * pixel.count), add_rows,
                 &rows, NULL);
}

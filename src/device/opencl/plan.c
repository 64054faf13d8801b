/* Divides a device's memory between the scene, the film and the path pool. */
#include "device/opencl/plan.h"

#include "kernel/data/launch.h"

enum {
    RECORD_BYTES = 16,
    LEAST_PIXELS = 64,
    LEAST_PATHS = 256, /* Pools are multiples of it too, so that each record's array is aligned. */
    FIXED_BYTES = 2 * sizeof(Counters), /* The device's, and a pinned copy. */
    LARGEST_PINNED_BYTES = 512 << 20,
    LARGEST_CONVERSION_BYTES = 16 << 20
};

MemoryLimits memory_limits(const Hardware *hardware, uint64_t limit)
{
    /* An eighth is left for the display, the driver and the kernels' private arrays. */
    const uint64_t total = limit ? MIN(limit, hardware->memory) : hardware->memory / 8 * 7;
    return (MemoryLimits){total, hardware->largest_allocation};
}

uint64_t private_memory(const Hardware *hardware, uint64_t bytes_each)
{
    /* For every work-item that a compute unit can hold. A CPU uses its threads' stacks. */
    const uint64_t resident = hardware->type == CLEAVE_DEVICE_CPU ? 0
                              : hardware->vendor == VENDOR_INTEL  ? 256
                                                                  : 2048;
    return MIN(bytes_each, UINT32_MAX) * resident * hardware->compute_units;
}

MemoryLimits leave_private_memory(const Hardware *hardware, MemoryLimits limits, uint64_t bytes)
{
    const uint64_t usable = hardware->memory - hardware->memory / 16;
    limits.total = MIN(limits.total, usable - MIN(bytes, usable));
    return limits;
}

/* What one pixel or path takes, and how many are wanted. Counts stay under 2^32, so products with
 * 32-bit factors cannot overflow. */
typedef struct MemoryShare {
    uint64_t each, wanted, minimum;
} MemoryShare;

static MemoryShare film_share(const MemoryDemand *demand, uint64_t allocation)
{
    const uint64_t sums = MAX(demand->sums, 1);
    const uint64_t indexable = MIN(INT32_MAX, allocation / sizeof(int64_t)) / sums;
    const uint64_t pixels = MAX(demand->pixels, 1);
    return (MemoryShare){sums * sizeof(int64_t) + sizeof(uint32_t), MIN(pixels, indexable),
                         MIN(pixels, LEAST_PIXELS)};
}

static MemoryShare pool_share(const MemoryDemand *demand, uint64_t allocation)
{
    const uint64_t records = MAX(demand->records, 1);
    const uint64_t queue_bytes = QUEUE_BUFFERS * sizeof(uint32_t);
    const uint64_t indexable = MIN(MIN(INT32_MAX, allocation / RECORD_BYTES) / records,
                                   MIN(INT32_MAX, allocation) / queue_bytes);
    return (MemoryShare){records * RECORD_BYTES + queue_bytes, MIN(demand->paths, indexable),
                         MIN(demand->paths, LEAST_PATHS)};
}

bool plan_memory(const MemoryDemand *demand, MemoryLimits limits, MemoryPlan *plan, Error *error)
{
    const MemoryShare film = film_share(demand, limits.allocation);
    const MemoryShare pool = pool_share(demand, limits.allocation);
    if (film.wanted < film.minimum || pool.wanted < pool.minimum) {
        return FAIL(error, CLEAVE_ERROR_MEMORY,
                    "the device's largest allocation, %.2f MB, cannot hold the smallest %s",
                    megabytes(limits.allocation),
                    film.wanted < film.minimum ? "tile" : "path pool");
    }
    const uint64_t minimum = FIXED_BYTES + film.minimum * film.each + pool.minimum * pool.each;
    if (demand->scene_bytes > limits.total || minimum > limits.total - demand->scene_bytes) {
        return FAIL(error, CLEAVE_ERROR_MEMORY,
                    "the scene needs %.2f MB and the smallest film and path pool %.2f MB, but only "
                    "%.2f MB of device memory may be used",
                    megabytes(demand->scene_bytes), megabytes(minimum), megabytes(limits.total));
    }

    const uint64_t room = limits.total - demand->scene_bytes - minimum;
    const uint64_t for_conversion = MIN(room / 32, LARGEST_CONVERSION_BYTES);

    /* Each of the two has a right to half of the spare room, and gets what the other leaves. */
    uint64_t spare = room - for_conversion;
    const uint64_t pool_claim = MIN((pool.wanted - pool.minimum) * pool.each, spare / 2);
    const uint64_t pixels = MIN(film.wanted, film.minimum + (spare - pool_claim) / film.each);
    spare -= (pixels - film.minimum) * film.each;
    uint64_t paths = MIN(pool.wanted, pool.minimum + spare / pool.each);
    paths -= paths > LEAST_PATHS ? paths % LEAST_PATHS : 0;
    spare -= (paths - pool.minimum) * pool.each;

    *plan = (MemoryPlan){.tile_pixels = pixels,
                         .capacity = (uint32_t)paths,
                         .film_bytes = pixels * (film.each - sizeof(uint32_t)),
                         .list_bytes = pixels * sizeof(uint32_t),
                         .state_bytes = paths * demand->records * RECORD_BYTES,
                         .queue_bytes = paths * QUEUE_BUFFERS * sizeof(uint32_t)};
    plan->pin_film = plan->film_bytes <= MIN(spare, LARGEST_PINNED_BYTES);
    plan->bytes = limits.total - for_conversion - spare + (plan->pin_film ? plan->film_bytes : 0);
    return true;
}

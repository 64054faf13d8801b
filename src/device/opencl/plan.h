/* Shares a device's memory between the scene, the film and the pool of paths. */
#ifndef CLEAVE_DEVICE_OPENCL_PLAN_H
#define CLEAVE_DEVICE_OPENCL_PLAN_H

#include "device/opencl/discovery.h"

typedef struct MemoryLimits {
    uint64_t total;
    uint64_t allocation; /* Of one buffer. */
} MemoryLimits;

typedef struct MemoryDemand {
    uint64_t scene_bytes;
    uint64_t pixels;
    uint32_t sums;    /* A pixel. */
    uint64_t paths;   /* That would keep the device busy; 0 for the megakernel. */
    uint32_t records; /* A path. */
} MemoryDemand;

typedef struct MemoryPlan {
    size_t tile_pixels;
    uint32_t capacity; /* Of the pool. */
    size_t film_bytes, list_bytes, state_bytes, queue_bytes;
    bool pin_film;  /* There is room for a pinned copy, which some drivers count as the device's. */
    uint64_t bytes; /* All of it, with the scene. */
} MemoryPlan;

/* `limit` is the user's, or 0. */
MemoryLimits memory_limits(const Hardware *hardware, uint64_t limit);

/* What a driver sets aside for kernels whose largest takes `bytes_each` a work-item. */
uint64_t private_memory(const Hardware *hardware, uint64_t bytes_each);

/* Lowers the total if the device would not hold that too. The user's limit is only for buffers. */
MemoryLimits leave_private_memory(const Hardware *hardware, MemoryLimits limits, uint64_t bytes);

/* Fails with CLEAVE_ERROR_MEMORY, saying what needs how much, if not even the least fits. */
bool plan_memory(const MemoryDemand *demand, MemoryLimits limits, MemoryPlan *plan, Error *error);

/* As --memory-limit counts them. */
static inline double megabytes(uint64_t bytes)
{
    return (double)bytes / (1 << 20);
}

#endif

/* The kernel, compiled natively once for each instruction set. */
#ifndef CLEAVE_DEVICE_CPU_KERNEL_H
#define CLEAVE_DEVICE_CPU_KERNEL_H

#include "compiled/scene.h"
#include "kernel/data/query.h"

#include <stdatomic.h>

typedef struct CpuTarget {
    const CompiledScene *compiled;
    int64_t *film;
    Tile tile;
    const uint32_t *pixels; /* As in begin_tile. */
} CpuTarget;

/* Threads take `run` pixels at a time. */
typedef struct SharedWork {
    Work work;
    uint32_t run;
    _Atomic uint32_t taken;
} SharedWork;

typedef struct CpuKernel {
    size_t (*room_bytes)(const CompiledScene *compiled);
    /* One thread's share. `room` is its own. */
    void (*render)(const CpuTarget *target, SharedWork *shared, void *room);
    void (*answer)(const CompiledScene *compiled, const ShaderQuery *queries, size_t count,
                   float *results);
} CpuKernel;

extern const CpuKernel cpu_kernel_baseline;
extern const CpuKernel cpu_kernel_avx2; /* Only on x86-64. */

#endif

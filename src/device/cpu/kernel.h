/* The kernel, compiled natively once for each instruction set. */
#ifndef CLEAVE_DEVICE_CPU_KERNEL_H
#define CLEAVE_DEVICE_CPU_KERNEL_H

#include "compile/compiled.h"
#include "kernel/data/query.h"

typedef struct CpuTarget {
    const CompiledScene *compiled;
    int64_t *film;
    Tile tile;
    const uint32_t *pixels; /* As in begin_tile. */
} CpuTarget;

typedef struct CpuKernel {
    void (*render)(const CpuTarget *target, Work work);
    void (*answer)(const CompiledScene *compiled, const ShaderQuery *queries, size_t count,
                   float *results);
} CpuKernel;

extern const CpuKernel cpu_kernel_baseline;
extern const CpuKernel cpu_kernel_avx2; /* Only on x86-64. */

#endif

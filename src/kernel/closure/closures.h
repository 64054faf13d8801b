/* What a shader leaves behind: scattering lobes, and sums of everything else. */
#ifndef CLEAVE_KERNEL_CLOSURE_CLOSURES_H
#define CLEAVE_KERNEL_CLOSURE_CLOSURES_H

#include "kernel/geometry/point.h"

typedef struct Lobe {
    float3 weight;
    float3 normal;
} Lobe;

/* The lobes are a separate array: indexing it would push this whole struct out of registers. */
typedef struct Closures {
    Lobe *lobes;
    uint count;
    uint capacity;   /* 0 when only emission and transparency are wanted. */
    float3 emission; /* Radiance; in a volume, radiance a unit of length. */
    float3 transparency;
    float3 holdout;
    float3 extinction; /* Of a volume, a unit of length. Its scattering is in the lobes. */
} Closures;

INLINE Closures closures_empty(Lobe *lobes, uint capacity)
{
    const Closures closures = {lobes, 0, capacity, splat3(0), splat3(0), splat3(0), splat3(0)};
    return closures;
}

#endif

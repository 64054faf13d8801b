/* The result of a shader program: its scattering lobes, and sums of its other closures. */
#ifndef CLEAVE_KERNEL_CLOSURE_CLOSURES_H
#define CLEAVE_KERNEL_CLOSURE_CLOSURES_H

#include "kernel/closure/lobe_store.h"

/* Closures of less weight than this are dropped. */
#define WEIGHT_CUTOFF 1e-5f

/* The lobes are a separate array: indexing it would push this whole struct out of registers. */
typedef struct Closures {
    LobeStore store;
    uint count;
    uint capacity;   /* 0 when only emission and transparency are wanted. */
    float3 emission; /* Radiance; in a volume, radiance a unit of length. */
    float3 transparency;
    float3 holdout;
    float3 extinction, scattering; /* Of a volume, a unit of length. */
    float total_sample_weight;     /* The sum of the lobes'. */
    uint kinds;                    /* The union of the lobes' flags. */
    uint lambert; /* The latest Lambert reflection, which others may merge with, or NONE. */
} Closures;

INLINE Closures closures_in(LobeStore store, uint capacity)
{
    const float3 zero = splat3(0);
    const Closures closures = {store, 0, capacity, zero, zero, zero, zero, zero, 0.0f, 0, NONE};
    return closures;
}

INLINE Closures closures_empty(Lobe *lobes, uint capacity)
{
    const LobeStore store = {lobes};
    return closures_in(store, capacity);
}

/* The sum of the weights by which lobes are chosen: about the mean albedo. */
INLINE float closures_sample_weight(const Closures *closures)
{
    return closures->total_sample_weight;
}

/* Whether sampling a light can give anything. */
INLINE bool closures_can_evaluate(const Closures *closures)
{
    return (closures->kinds & LOBE_NON_DELTA) != 0;
}

/* Whether light from behind can matter. */
INLINE bool closures_transmit(const Closures *closures)
{
    return (closures->kinds & (LOBE_REFRACTS | LOBE_FLIPPED)) != 0;
}

/* Whether a lobe of this weight is worth adding, and has a place. False for a NaN. */
INLINE bool closures_accept(const Closures *closures, float3 weight)
{
    return closures->count < closures->capacity && average3(weight) >= WEIGHT_CUTOFF;
}

/* There must be room. The caller fills in `as`, and saves a lobe that may be in the pool. */
INLINE Lobe *closures_append(Closures *closures, const ShadePoint *point, uint kind, float3 weight,
                             float sample_weight, float3 normal)
{
    Lobe *lobe = lobe_room(&closures->store, closures->count++);
    lobe->weight = stored3(weight);
    lobe->sample_weight = sample_weight;
    lobe->normal = stored3(normal);
    /* Normalising the point's normal again must not count as bending it. */
    lobe->kind = length_squared(normal - point->normal) > 1e-12f ? kind | LOBE_BUMPED : kind;
    closures->total_sample_weight += sample_weight;
    closures->kinds |= kind;
    return lobe;
}

/* Adds to the weight of a lobe whose sample weight is its mean weight. */
INLINE void closures_merge(Closures *closures, Lobe *lobe, float3 weight)
{
    lobe->weight = stored3(LOAD3(lobe->weight) + weight);
    lobe->sample_weight += average3(weight);
    closures->total_sample_weight += average3(weight);
}

/* Picks a lobe by its sample weight, and stretches `random` back over [0, 1). There must be one. */
INLINE uint closures_choose(const Closures *closures, float *random)
{
    float left = *random * closures->total_sample_weight;
    uint index = 0;
    float sample_weight = lobe_at(&closures->store, 0)->sample_weight;
    while (left >= sample_weight && index + 1 < closures->count) {
        left -= sample_weight;
        sample_weight = lobe_at(&closures->store, ++index)->sample_weight;
    }
    *random = fmin(fast_divide(left, sample_weight), BELOW_ONE);
    return index;
}

#endif

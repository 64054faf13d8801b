/* Where a point's lobes are kept. That is usually an array of the caller's.
 *
 * The two programs that define LOBES_IN_POOL hand them from one stage to the next in path state.
 * Their lobes are all Lambert's or isotropic GGX. One at a time is loaded, so a lobe's address
 * holds only until the next is asked for, and a change to it must be saved. */
#ifndef CLEAVE_KERNEL_CLOSURE_LOBE_STORE_H
#define CLEAVE_KERNEL_CLOSURE_LOBE_STORE_H

#include "kernel/closure/lobe.h"
#include "kernel/data/records.h"

typedef struct LobeStore {
    Lobe *lobes; /* All of them, or the one that is loaded. */
#ifdef LOBES_IN_POOL
    GLOBAL float4 *records; /* Each kind of record lies `capacity` after the last. */
    uint place, capacity;
#endif
} LobeStore;

#ifdef LOBES_IN_POOL

INLINE GLOBAL float4 *lobe_record(const LobeStore *store, uint index, uint record)
{
    return store->records + ((index * LOBE_RECORDS + record) * store->capacity + store->place);
}

INLINE Lobe *lobe_room(const LobeStore *store, uint index)
{
    return store->lobes;
}

INLINE Lobe *lobe_at(const LobeStore *store, uint index)
{
    Lobe *lobe = store->lobes;
    const float4 weight = *lobe_record(store, index, 0);
    const uint4 normal = as_uint4(*lobe_record(store, index, 1));
    const float4 f0 = *lobe_record(store, index, 2);
    const float4 tint = *lobe_record(store, index, 3);
    lobe->weight = stored3(weight.xyz);
    lobe->sample_weight = weight.w;
    lobe->normal = stored3(as_float4(normal).xyz);
    lobe->kind = normal.w;
    lobe->as.microfacet.f0 = stored3(f0.xyz);
    lobe->as.microfacet.alpha_x = f0.w;
    lobe->as.microfacet.tint = stored3(tint.xyz);
    lobe->as.microfacet.eta = tint.w;
    return lobe;
}

INLINE void lobe_save(const LobeStore *store, uint index, bool is_microfacet)
{
    const Lobe *lobe = store->lobes;
    const Microfacet *microfacet = &lobe->as.microfacet;
    *lobe_record(store, index, 0) = (float4)(LOAD3(lobe->weight), lobe->sample_weight);
    *lobe_record(store, index, 1) = (float4)(LOAD3(lobe->normal), as_float(lobe->kind));
    if (is_microfacet) {
        *lobe_record(store, index, 2) = (float4)(LOAD3(microfacet->f0), microfacet->alpha_x);
        *lobe_record(store, index, 3) = (float4)(LOAD3(microfacet->tint), microfacet->eta);
    }
}

#else

/* For a lobe that is not there yet. */
INLINE Lobe *lobe_room(const LobeStore *store, uint index)
{
    return &store->lobes[index];
}

INLINE Lobe *lobe_at(const LobeStore *store, uint index)
{
    return &store->lobes[index];
}

INLINE void lobe_save(const LobeStore *store, uint index, bool is_microfacet)
{
    (void)store;
    (void)index;
    (void)is_microfacet;
}

#endif

#endif

/* Gives work-items their places in queues and banks. A device makes about one atomic a clock on one
 * address, which is fewer than the paths that it shades; so a group counts among itself, and claims
 * its places all at once. */
#ifndef CLEAVE_KERNEL_OPENCL_CLAIMS_H
#define CLEAVE_KERNEL_OPENCL_CLAIMS_H

#include "kernel/platform/platform.h"

/* A work-group's claims on two lists. */
typedef struct GroupClaims {
    uint counts[2], firsts[2];
} GroupClaims;

INLINE void claims_begin(__local GroupClaims *claims)
{
    if (get_local_id(0) == 0) {
        claims->counts[0] = claims->counts[1] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Gives a work-item its place in each list that it wants one in. Every work-item must call it. */
INLINE uint2 claim_places(__local GroupClaims *claims, bool wants_first, GLOBAL uint *first_length,
                          bool wants_second, GLOBAL uint *second_length)
{
    const uint2 own = (uint2)(wants_first ? atomic_inc(&claims->counts[0]) : 0,
                              wants_second ? atomic_inc(&claims->counts[1]) : 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        const uint2 counts = (uint2)(claims->counts[0], claims->counts[1]);
        claims->firsts[0] = counts.x ? atomic_add(first_length, counts.x) : 0;
        claims->firsts[1] = counts.y ? atomic_add(second_length, counts.y) : 0;
        claims->counts[0] = claims->counts[1] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return own + (uint2)(claims->firsts[0], claims->firsts[1]);
}

#endif

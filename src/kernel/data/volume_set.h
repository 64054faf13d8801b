/* Holds more than eight entries of `volumes` in the 128 bits of a VolumeStack, by Elias and Fano's
 * code. Entries are in rising order. Each is a record of a one and its `low_bits` lowest bits, and
 * the zeros between the records so far count the rest of its bits. */
#ifndef CLEAVE_KERNEL_DATA_VOLUME_SET_H
#define CLEAVE_KERNEL_DATA_VOLUME_SET_H

#include "kernel/data/volume.h"

enum { VOLUME_SET_BITS = 128 };

/* How many always fit, if none is over `last_entry`. */
static inline uint volume_set_capacity(uint last_entry, uint low_bits)
{
    const uint zeros = last_entry >> low_bits;
    return zeros < VOLUME_SET_BITS ? (VOLUME_SET_BITS - zeros) / (low_bits + 1) : 0;
}

/* Adds the record of an entry that `rank` smaller ones come before, or takes it out if it is there.
 * One that does not fit is left out. */
static inline VolumeStack volume_set_toggle(VolumeStack set, uint low_bits, uint rank, uint entry)
{
    const ulong record = (entry & ((1U << low_bits) - 1)) << 1 | 1;
    const uint at = (entry >> low_bits) + rank * (low_bits + 1);
    if (at < 64) {
        set.low ^= record << at;
        set.high ^= record >> 1 >> (63 - at);
    } else if (at + low_bits < VOLUME_SET_BITS) {
        set.high ^= record << (at - 64);
    }
    return set;
}

#endif

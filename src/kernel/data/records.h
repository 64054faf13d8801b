/* The split kernel's path state, declared once. A slot is a set of 16-byte records. */
#ifndef CLEAVE_KERNEL_DATA_RECORDS_H
#define CLEAVE_KERNEL_DATA_RECORDS_H

#include "kernel/data/features.h"

/* The records that one unit of capacity takes, over all banks. State is one allocation of
 * 16 x capacity x STATE_RECORDS bytes, with under 2^32 records. The host defines LAYOUT_AOS as 1
 * to keep a slot's records together, or as 0 to keep each kind together. */
#define STATE_RECORDS(features) 14

#endif

/* The split kernel's path state, declared once. A slot is a set of 16-byte records, and
 * opencl/state.h says what each holds. */
#ifndef CLEAVE_KERNEL_DATA_RECORDS_H
#define CLEAVE_KERNEL_DATA_RECORDS_H

#include "kernel/data/features.h"

/* X(name, features): a record exists if STATE_FEATURES has any of the features, or if that is 0.
 * The host defines that alike for all the programs of a split kernel. */
#define PATH_RECORDS(X)               \
    X(ORIGIN, 0)                      \
    X(DIRECTION, 0)                   \
    X(SOURCE, 0)                      \
    X(THROUGHPUT, 0)                  \
    X(SAMPLE, 0)                      \
    X(SCATTER, 0)                     \
    X(GLOSS, FEATURE_MANY_LIGHTS)     \
    X(RADIUS, FEATURE_SUBSURFACE)     \
    X(ALBEDO, FEATURE_SUBSURFACE)     \
    X(PASS_STATE, FEATURE_PASS_STATE) \
    X(VOLUMES, FEATURE_VOLUME)

/* A hit is used up within its iteration, so the two banks share these. All but the first two are
 * for shadow caustics. */
enum {
    RECORD_HIT_TUV,
    RECORD_HIT_PRIMITIVE,
    RECORD_HIT_CAUSTIC_LIGHT,
    RECORD_HIT_CAUSTIC_ARRIVAL,
    RECORD_HIT_CAUSTIC_ORIGIN,
    RECORD_HIT_CAUSTIC_DIRECTION
};
#define HIT_RECORDS(features)                                              \
    ((features)&FEATURE_SHADOW_CAUSTICS ? RECORD_HIT_CAUSTIC_DIRECTION + 1 \
                                        : RECORD_HIT_PRIMITIVE + 1)

/* What the closures stage hands to the scatter stage, where there are such. */
enum { BASIC_LOBES = 4, LOBE_RECORDS = 4 };
enum {
    RECORD_SURFACE_POSITION,
    RECORD_SURFACE_NORMAL,
    RECORD_SURFACE_PLANE,
    RECORD_SURFACE_CLOSURES,
    RECORD_SURFACE_TRANSPARENCY,
    RECORD_SURFACE_LOBES,
    SURFACE_RECORDS = RECORD_SURFACE_LOBES + BASIC_LOBES * LOBE_RECORDS
};

#define RECORD_EXISTS(features, needed) ((needed) == 0 || ((features) & (needed)) != 0)

#define ADD_RECORD_FEATURES(name, needed) | (needed)
#define RECORD_FEATURES (FEATURE_SHADOW_CAUSTICS PATH_RECORDS(ADD_RECORD_FEATURES))

static inline uint path_record_count(ulong features)
{
    uint count = 0;
#define COUNT_RECORD(name, needed) count += RECORD_EXISTS(features, needed);
    PATH_RECORDS(COUNT_RECORD)
    return count;
}

/* The records that one unit of capacity takes, over both banks. State is one allocation of
 * 16 x capacity x STATE_RECORDS bytes, with under 2^32 records. The host defines LAYOUT_AOS as 1
 * to keep a slot's records together, or as 0 to keep each kind together. */
#define STATE_RECORDS(features) (2 * path_record_count(features) + HIT_RECORDS(features))

#endif

/* The overrides in CLEAVE_TUNING, such as "capacity=4M,surface.group=64"; see docs/devices.md. */
#ifndef CLEAVE_DEVICE_OPENCL_TUNING_H
#define CLEAVE_DEVICE_OPENCL_TUNING_H

#include "base/error.h"

enum { MAX_OVERRIDES = 64 };

typedef struct TuningOverride {
    char name[48];
    uint64_t value;
} TuningOverride;

typedef struct Tuning {
    TuningOverride overrides[MAX_OVERRIDES];
    size_t count;
} Tuning;

/* `text` may be NULL. */
bool tuning_parse(const char *text, Tuning *tuning, Error *error);

/* The last value given for "scope.setting", or with a NULL scope for "setting", else `fallback`. */
uint64_t tuning_get(const Tuning *tuning, const char *scope, const char *setting,
                    uint64_t fallback);

#endif

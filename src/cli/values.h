/* The kinds of value that flags take. */
#ifndef CLEAVE_CLI_VALUES_H
#define CLEAVE_CLI_VALUES_H

#include <stdbool.h>

typedef struct ValueKind ValueKind;

struct ValueKind {
    /* Stores the value at `place`; false if the text is not one. A switch is given NULL. */
    bool (*parse)(const ValueKind *kind, const char *text, void *place);
    const char
        *wanted;     /* For messages; NULL for a switch. For a choice, the words, split by '|'. */
    double min, max; /* Of a number. A choice's words stand for `min` and those after it. */
};

extern const ValueKind value_switch;    /* bool */
extern const ValueKind value_text;      /* const char * */
extern const ValueKind value_words;     /* ArgumentList; each use of the flag adds one. */
extern const ValueKind value_count;     /* 32 bits, from 1. */
extern const ValueKind value_index;     /* 32 bits, from 0. */
extern const ValueKind value_seed;      /* cleave_render_options */
extern const ValueKind value_bytes;     /* uint64_t */
extern const ValueKind value_seconds;   /* double */
extern const ValueKind value_threshold; /* float; 0 is stored as negative, for off. */
extern const ValueKind value_stops;     /* float */
extern const ValueKind value_amount;    /* float, from 0. */
extern const ValueKind value_quality;   /* int */
extern const ValueKind value_bits;      /* int */
extern const ValueKind value_region;    /* cleave_region */
extern const ValueKind value_frames;    /* FrameRange */
extern const ValueKind value_rate;      /* float */
extern const ValueKind value_kernel;    /* cleave_kernel */
extern const ValueKind value_layout;    /* cleave_layout */
extern const ValueKind value_shading;   /* Checked, and not stored. */
extern const ValueKind value_unused;    /* Any text; not stored. */
extern const ValueKind value_unused_switch;

/* The denoiser's enums. */
extern const ValueKind value_denoise_quality, value_prefilter, value_guides, value_denoise_device;

#endif

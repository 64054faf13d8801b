/* The passes that a user can ask for, and where their sums lie in the film. */
#ifndef CLEAVE_FILM_PASSES_H
#define CLEAVE_FILM_PASSES_H

#include "base/error.h"
#include "kernel/data/film.h"

/* Names of layers that are not those of a PassType. */
#define LIGHT_GROUP_PREFIX "Combined_"
#define CRYPTOMATTE_PREFIX "Crypto"
#define NOISY_LAYER "Noisy Image"

/* How a pass's sums become its values. */
typedef enum PassRule {
    RULE_COMBINED,   /* The mean times the exposure, and alpha from transparency. */
    RULE_LIGHT,      /* The mean times the exposure. */
    RULE_COLOR,      /* The mean. */
    RULE_DATA,       /* The mean, which is not a colour. */
    RULE_COUNT,      /* The mean, shown in false colours. */
    RULE_TOTAL,      /* The sum itself, shown likewise. */
    RULE_FIRST,      /* The bits of floats from the first sample, for what cannot be averaged. */
    RULE_SAMPLES,    /* The pixel's number of samples; it has no sums. */
    RULE_CATCHER,    /* 1, until film/shadow_catcher.h sets it; it has no sums. */
    RULE_CRYPTOMATTE /* Cryptomatte's slots. */
} PassRule;

typedef struct PassType {
    const char *key;  /* What the user asks for. */
    const char *name; /* What files call it. */
    const char *channels;
    PassRule rule;
    uint32_t sums; /* PASS_, or NONE. */
    uint64_t features;
    const char *divisor; /* The key of the colour that it is divided by, or NULL. */
} PassType;

/* A bit for each index of pass_type. */
typedef uint64_t PassSet;
#define ALL_PASSES UINT64_MAX

/* NULL past the end. The first is the combined picture. */
const PassType *pass_type(size_t index);

/* By the exact name that files give it. NULL when there is none. */
const PassType *pass_type_by_name(const char *name);

/* By what the user asks for. NULL when there is none. */
const PassType *pass_type_by_key(const char *key);

/* These take a PASS_ number. */
uint32_t pass_sum_count(uint32_t pass);
bool passes_have(PassSet set, uint32_t pass);

/* Whether two names of passes differ only in letter case, or by '_' or '-' for ' '. */
bool pass_names_match(const char *a, const char *b);

/* Adds the passes in a list with commas between, which may be NULL. */
bool passes_parse(const char *list, PassSet *set, Error *error);

/* A pass that is divided by a colour is of no use without it. */
PassSet passes_with_divisors(PassSet passes);

/* What becomes of the shadows that catchers catch. */
typedef enum CatcherMode {
    CATCHER_NONE,          /* The scene has no catcher. */
    CATCHER_SEPARATE_PASS, /* Catchers are holes in the picture, and only their pass has shadows. */
    CATCHER_INTO_ALPHA,    /* Shadows are black, and partly opaque. */
    CATCHER_OVER_BACKGROUND /* They darken the world behind the catcher. */
} CatcherMode;

typedef struct FilmLayout {
    PassSet passes;
    CatcherMode catcher_mode;
    FilmParams params;
    uint64_t features;
} FilmLayout;

/* Mattes come last in the row. */
FilmLayout film_layout(PassSet passes, uint32_t light_groups, uint32_t aovs,
                       CatcherMode catcher_mode);

#endif

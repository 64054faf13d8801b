#include "film/passes.h"

#include "base/memory.h"
#include "kernel/data/features.h"

#include <stdio.h>
#include <string.h>

/* Checkpoints store sets of these by index, so new ones go at the end. */
static const PassType pass_types[] = {
    {"combined", "Combined", "RGBA", RULE_COMBINED, PASS_COMBINED, 0, NULL},
    {"sample_count", "Debug Sample Count", "X", RULE_SAMPLES, NONE, 0, NULL},
    {"bvh_steps", "bvh_steps", "X", RULE_COUNT, PASS_BVH_STEPS, FEATURE_DEBUG_PASSES, NULL},
    {"triangle_tests", "triangle_tests", "X", RULE_COUNT, PASS_TRIANGLE_TESTS, FEATURE_DEBUG_PASSES,
     NULL},
    {"instances_entered", "instances_entered", "X", RULE_COUNT, PASS_INSTANCES_ENTERED,
     FEATURE_DEBUG_PASSES, NULL},
    {"bounces", "bounces", "X", RULE_COUNT, PASS_BOUNCES, FEATURE_DEBUG_PASSES, NULL},
};
_Static_assert(COUNT_OF(pass_types) <= 64, "a PassSet has 64 bits");

#define SUMS_OF_PASS(name, sums) sums,
static const uint32_t sums_of_pass[PASS_COUNT] = {FILM_PASSES(SUMS_OF_PASS)};

const PassType *pass_type(size_t index)
{
    return index < COUNT_OF(pass_types) ? &pass_types[index] : NULL;
}

const PassType *pass_type_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(pass_types); i++) {
        if (strcmp(name, pass_types[i].name) == 0) {
            return &pass_types[i];
        }
    }
    return NULL;
}

/* Not tolower, which depends on the locale. */
static int plain_letter(char letter)
{
    if (letter == ' ' || letter == '-') {
        return '_';
    }
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool pass_names_match(const char *a, const char *b)
{
    while (*a && plain_letter(*a) == plain_letter(*b)) {
        a++;
        b++;
    }
    return !*a && !*b;
}

static bool add_pass(const char *name, PassSet *set, Error *error)
{
    char known[1024] = "";
    for (size_t i = 0; i < COUNT_OF(pass_types); i++) {
        const PassType *type = &pass_types[i];
        if (pass_names_match(name, type->key) || pass_names_match(name, type->name)) {
            *set |= (PassSet)1 << i;
            return true;
        }
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", type->key);
    }
    return FAIL(error, CLEAVE_ERROR_ARGUMENT, "unknown pass \"%s\"; the passes are %s", name,
                known);
}

bool passes_parse(const char *list, PassSet *set, Error *error)
{
    while (list && *(list += strspn(list, ", "))) {
        const size_t length = strcspn(list, ",");
        size_t kept = length;
        while (list[kept - 1] == ' ') {
            kept--;
        }
        char name[128];
        snprintf(name, sizeof name, "%.*s", (int)MIN(kept, sizeof name), list);
        if (!add_pass(name, set, error)) {
            return false;
        }
        list += length;
    }
    return true;
}

static void make_room(FilmParams *params, uint32_t pass)
{
    if (pass != NONE && params->offset[pass] == NONE) {
        params->offset[pass] = params->stride;
        params->stride += sums_of_pass[pass];
    }
}

FilmLayout film_layout(PassSet passes)
{
    FilmLayout layout = {.passes = passes | 1};
    for (size_t pass = 0; pass < PASS_COUNT; pass++) {
        layout.params.offset[pass] = NONE;
    }
    for (size_t i = 0; i < COUNT_OF(pass_types); i++) {
        if (layout.passes >> i & 1) {
            make_room(&layout.params, pass_types[i].sums);
            layout.features |= pass_types[i].features;
        }
    }
    return layout;
}

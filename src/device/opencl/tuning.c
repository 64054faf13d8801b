/* Parses CLEAVE_TUNING. */
#include "device/opencl/tuning.h"

#include "base/memory.h"
#include "kernel/data/launch.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_VALUE (1ULL << 40)

#define GRID_SETTINGS(scope) scope ".group", scope ".groups",
#define STAGE_SETTINGS(kernel, name, program, ...) GRID_SETTINGS(name) #program ".registers",

static bool is_known(const char *name)
{
    static const char *const stages[] = {SPLIT_STAGES(STAGE_SETTINGS)};
    static const char *const shapes[] = {GRID_SETTINGS("wide") GRID_SETTINGS("persistent")};
    static const char *const others[] = {
        "capacity",        "iterations",        "allocation",     "group",
        "groups",          "mega.group",        "mega.registers", "shade.registers",
        "lamps.registers", "shadows.registers", "steps",          "scatter.registers",
        "surface.kernels"};
    bool known = false;
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        known |= !strcmp(name, stages[i]);
    }
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        known |= !strcmp(name, shapes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        known |= !strcmp(name, others[i]);
    }
    return known;
}

/* A number with an optional K, M or G, that ends at `end`. Returns 0 for anything else. */
static uint64_t parse_value(const char *text, const char *end)
{
    static const char units[] = "KMG";
    char *rest = NULL;
    const uint64_t value = strtoull(text, &rest, 10);
    const char *unit = rest < end ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    const int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    const bool whole = isdigit((unsigned char)*text) && rest + (unit != NULL) == end;
    return whole && value <= LARGEST_VALUE >> shift ? value << shift : 0;
}

static bool parse_override(const char *text, size_t length, TuningOverride *override, Error *error)
{
    const size_t name_length = strcspn(text, "=,");
    snprintf(override->name, sizeof override->name, "%.*s", (int)name_length, text);
    if (!is_known(override->name)) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "CLEAVE_TUNING: there is no setting \"%s\"",
                    override->name);
    }
    override->value = name_length < length ? parse_value(text + name_length + 1, text + length) : 0;
    return override->value ||
           FAIL(error, CLEAVE_ERROR_ARGUMENT,
                "CLEAVE_TUNING: %s needs a positive whole number, such as 64 or 4M",
                override->name);
}

bool tuning_parse(const char *text, Tuning *tuning, Error *error)
{
    tuning->count = 0;
    while (text && *text) {
        if (tuning->count == MAX_OVERRIDES) {
            return FAIL(error, CLEAVE_ERROR_ARGUMENT, "CLEAVE_TUNING: more than %d settings",
                        MAX_OVERRIDES);
        }
        const size_t length = strcspn(text, ",");
        if (length && !parse_override(text, length, &tuning->overrides[tuning->count++], error)) {
            return false;
        }
        text += length + (text[length] == ',');
    }
    return true;
}

uint64_t tuning_get(const Tuning *tuning, const char *scope, const char *setting, uint64_t fallback)
{
    char name[sizeof tuning->overrides->name];
    snprintf(name, sizeof name, "%s%s%s", scope ? scope : "", scope ? "." : "", setting);
    for (size_t i = tuning->count; i-- > 0;) {
        if (!strcmp(tuning->overrides[i].name, name)) {
            return tuning->overrides[i].value;
        }
    }
    return fallback;
}

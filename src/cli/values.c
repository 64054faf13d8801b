/* Parses the values of flags.
 *
 * The program never sets a locale, so numbers always have a decimal point. */
#include "cli/values.h"

#include "cli/options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Returns what follows the number, or NULL if there is none in range. */
static const char *read_number(const ValueKind *kind, const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *number >= kind->min && *number <= kind->max ? end : NULL;
}

static bool read_whole_text(const ValueKind *kind, const char *text, double *number)
{
    const char *end = read_number(kind, text, number);
    return end && !*end;
}

static bool parse_switch(const ValueKind *kind, const char *text, void *place)
{
    (void)kind;
    (void)text;
    *(bool *)place = true;
    return true;
}

static bool parse_nothing(const ValueKind *kind, const char *text, void *place)
{
    (void)kind;
    (void)text;
    (void)place;
    return true;
}

static bool parse_text(const ValueKind *kind, const char *text, void *place)
{
    (void)kind;
    *(const char **)place = text;
    return *text;
}

/* The list has room for every argument. */
static bool parse_words(const ValueKind *kind, const char *text, void *place)
{
    ArgumentList *words = place;
    return parse_text(kind, text, (void *)&words->items[words->count++]);
}

static bool parse_integer(const ValueKind *kind, const char *text, void *place)
{
    double number = 0;
    if (!read_whole_text(kind, text, &number) || number != floor(number)) {
        return false;
    }
    const uint32_t bits = (uint32_t)(int64_t)number;
    memcpy(place, &bits, sizeof bits);
    return true;
}

static bool parse_seed(const ValueKind *kind, const char *text, void *place)
{
    cleave_render_options *options = place;
    options->use_seed = true;
    return parse_integer(kind, text, &options->seed);
}

static bool parse_bits(const ValueKind *kind, const char *text, void *place)
{
    return parse_integer(kind, text, place) && *(int *)place % 8 == 0;
}

static bool parse_double(const ValueKind *kind, const char *text, void *place)
{
    return read_whole_text(kind, text, place);
}

static bool parse_float(const ValueKind *kind, const char *text, void *place)
{
    double number = 0;
    const bool ok = read_whole_text(kind, text, &number);
    *(float *)place = ok ? (float)number : 0;
    return ok;
}

static bool parse_threshold(const ValueKind *kind, const char *text, void *place)
{
    float *threshold = place;
    const bool ok = parse_float(kind, text, threshold);
    *threshold = *threshold > 0 ? *threshold : -1;
    return ok;
}

static bool parse_bytes(const ValueKind *kind, const char *text, void *place)
{
    static const char units[] = "KMGT";
    double number = 0;
    const char *end = read_number(kind, text, &number);
    if (!end) {
        return false;
    }
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        number = ldexp(number, 10 * (int)(unit - units + 1));
        end += tolower((unsigned char)end[1]) == 'i' ? 2 : 1;
    }
    if (number < 1 || number > kind->max || (*end && strcasecmp(end, "b") != 0)) {
        return false;
    }
    *(uint64_t *)place = (uint64_t)number;
    return true;
}

static bool parse_region(const ValueKind *kind, const char *text, void *place)
{
    uint32_t sides[4];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        double number = 0;
        text = read_number(kind, text, &number);
        if (!text || number != floor(number) || *text++ != (i + 1 < COUNT_OF(sides) ? ',' : 0)) {
            return false;
        }
        sides[i] = (uint32_t)number;
    }
    *(cleave_region *)place = (cleave_region){sides[0], sides[1], sides[2], sides[3]};
    return sides[2] && sides[3];
}

/* Not with strtod, which would take the first dot of "1..48". */
static bool parse_frames(const ValueKind *kind, const char *text, void *place)
{
    char *end = NULL;
    const int64_t first = strtoll(text, &end, 10);
    int64_t last = first;
    if (end > text && strncmp(end, "..", 2) == 0) {
        text = end + 2;
        last = strtoll(text, &end, 10);
    }
    *(FrameRange *)place = (FrameRange){true, (int)first, (int)last, (int)first};
    return end > text && !*end && first <= last && (double)first >= kind->min &&
           (double)last <= kind->max;
}

static bool parse_choice(const ValueKind *kind, const char *text, void *place)
{
    int value = (int)kind->min;
    for (const char *word = kind->wanted; *word; value++) {
        const size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncasecmp(word, text, length) == 0) {
            memcpy(place, &value, sizeof value);
            return true;
        }
        word += length + (word[length] == '|');
    }
    return false;
}

static bool check_shading(const ValueKind *kind, const char *text, void *place)
{
    (void)kind;
    (void)place;
    return strcasecmp(text, "svm") == 0;
}

const ValueKind value_switch = {parse_switch, NULL, 0, 0};
const ValueKind value_text = {parse_text, "a value", 0, 0};
const ValueKind value_words = {parse_words, "a file's name", 0, 0};
const ValueKind value_count = {parse_integer, "a whole number from 1", 1, INT32_MAX};
const ValueKind value_index = {parse_integer, "a whole number from 0", 0, INT32_MAX};
const ValueKind value_seed = {parse_seed, "a whole number of 32 bits", INT32_MIN, UINT32_MAX};
const ValueKind value_bytes = {parse_bytes, "a size such as 64M or 2G", 0, 1e18};
const ValueKind value_seconds = {parse_double, "a number of seconds", 0, 1e9};
const ValueKind value_threshold = {parse_threshold, "a number from 0 to 1", 0, 1};
const ValueKind value_stops = {parse_float, "a number from -64 to 64", -64, 64};
const ValueKind value_amount = {parse_float, "a number from 0 to 100", 0, 100};
const ValueKind value_quality = {parse_integer, "a whole number from 1 to 100", 1, 100};
const ValueKind value_bits = {parse_bits, "8 or 16", 8, 16};
const ValueKind value_region = {parse_region, "X,Y,WIDTH,HEIGHT in pixels", 0, INT32_MAX};
const ValueKind value_frames = {parse_frames, "a frame, or a range such as 1..48", -1e6, 1e6};
const ValueKind value_rate = {parse_float, "a number from 0.001 to 100000", 0.001, 1e5};
const ValueKind value_kernel = {parse_choice, "split|mega", CLEAVE_KERNEL_SPLIT, 0};
const ValueKind value_layout = {parse_choice, "soa|aos", CLEAVE_LAYOUT_SOA, 0};
const ValueKind value_denoise_quality = {parse_choice, "high|balanced|fast", CLEAVE_DENOISE_HIGH,
                                         0};
const ValueKind value_prefilter = {parse_choice, "fast|none|accurate", CLEAVE_PREFILTER_FAST, 0};
const ValueKind value_guides = {parse_choice, "both|albedo|none", CLEAVE_GUIDES_BOTH, 0};
const ValueKind value_denoise_device = {parse_choice, "cpu|gpu", DENOISE_ON_CPU, 0};
const ValueKind value_shading = {check_shading, "svm (there is no Open Shading Language)", 0, 0};
const ValueKind value_unused = {parse_nothing, "a value", 0, 0};
const ValueKind value_unused_switch = {parse_nothing, NULL, 0, 0};

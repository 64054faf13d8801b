/* Parses an IES profile, and unfolds its symmetries into a table of type C photometry. */
#include "compile/shader/ies.h"

#include "base/file.h"
#include "kernel/data/node_tables.h"
#include "scene/number.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

/* The numbers that come before the angles. */
enum {
    HEAD_MULTIPLIER = 2,
    HEAD_VERTICAL_COUNT,
    HEAD_HORIZONTAL_COUNT,
    HEAD_PHOTOMETRY,
    HEAD_BALLAST = 10,
    HEAD_LAMP_FACTOR,
    HEAD_NUMBERS = 13
};

enum { PHOTOMETRY_C = 1, PHOTOMETRY_B, PHOTOMETRY_A, MAX_ANGLES = 4096 };

typedef struct IesAngle {
    float degrees;
    size_t offset; /* Its part of an intensity's index in the file. */
} IesAngle;

typedef ARRAY(IesAngle) IesAxis;

typedef struct IesProfile {
    const float *head;
    const float *intensities;
    IesAxis horizontal, vertical;
} IesProfile;

static bool is_count(float number)
{
    return number >= 1 && number <= MAX_ANGLES && number == floorf(number);
}

static bool read_axis(const float *degrees, size_t count, size_t stride, IesAxis *axis,
                      Error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (i && degrees[i] < degrees[i - 1]) {
            return FAIL(error, CLEAVE_ERROR_INPUT, "the angle %g follows %g, but angles must rise",
                        (double)degrees[i], (double)degrees[i - 1]);
        }
        if (!ARRAY_PUSH(axis, ((IesAngle){degrees[i], i * stride}), error)) {
            return false;
        }
    }
    return true;
}

/* Some makers close the numbers with the word END, and DOS ended files with a control-Z. */
static bool read_numbers(const char *text, FloatArray *numbers, Error *error)
{
    const char *end = text;
    while (*end && *end != '\x1a' && strncasecmp(end, "END", strlen("END")) != 0) {
        end++;
    }
    char *kept = string_format(error, "%.*s", (int)MIN(end - text, INT_MAX), text);
    const bool ok = kept && parse_float_list(kept, 1, numbers, error);
    memory_free(kept);
    return ok;
}

static bool read_profile(const char *text, FloatArray *numbers, IesProfile *profile, Error *error)
{
    const char *tilt = strstr(text, "TILT=");
    if (!tilt) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "the profile has no TILT= line");
    }
    /* An XML attribute's line ends have become spaces, so the usual values end at either. */
    const bool included = strncmp(tilt, "TILT=INCLUDE", strlen("TILT=INCLUDE")) == 0;
    const bool usual = included || strncmp(tilt, "TILT=NONE", strlen("TILT=NONE")) == 0;
    if (!read_numbers(tilt + strcspn(tilt, usual ? " \r\n" : "\r\n"), numbers, error)) {
        return false;
    }
    const float *all = numbers->items;
    const size_t first =
        included && numbers->count > 1 && is_count(all[1]) ? 2 + 2 * (size_t)all[1] : 0;
    if (numbers->count < first + HEAD_NUMBERS || !is_count(all[first + HEAD_VERTICAL_COUNT]) ||
        !is_count(all[first + HEAD_HORIZONTAL_COUNT])) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "the profile must have 1 to %d angles each way",
                    MAX_ANGLES);
    }
    profile->head = all + first;
    const size_t rows = (size_t)profile->head[HEAD_VERTICAL_COUNT];
    const size_t columns = (size_t)profile->head[HEAD_HORIZONTAL_COUNT];
    const size_t needed = first + HEAD_NUMBERS + rows + columns + rows * columns;
    if (numbers->count < needed) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "the profile has %zu numbers but needs %zu",
                    numbers->count, needed);
    }
    const float *angles = profile->head + HEAD_NUMBERS;
    profile->intensities = angles + rows + columns;
    return read_axis(angles, rows, 1, &profile->vertical, error) &&
           read_axis(angles + rows, columns, rows, &profile->horizontal, error);
}

static bool is_about(float degrees, float expected)
{
    return fabsf(degrees - expected) < 1e-4f;
}

/* Each angle becomes `shift` plus itself, or with `reverse` minus itself. */
static void move_axis(IesAxis *axis, float shift, bool reverse)
{
    for (size_t i = 0; i < axis->count; i++) {
        axis->items[i].degrees =
            shift + (reverse ? -axis->items[i].degrees : axis->items[i].degrees);
    }
    for (size_t i = 0; reverse && i < axis->count / 2; i++) {
        const IesAngle early = axis->items[i];
        axis->items[i] = axis->items[axis->count - 1 - i];
        axis->items[axis->count - 1 - i] = early;
    }
}

/* If the axis ends at `degrees`, goes on with its mirror image. */
static bool mirror_at(IesAxis *axis, float degrees, Error *error)
{
    if (!is_about(ARRAY_LAST(axis).degrees, degrees)) {
        return true;
    }
    for (size_t i = axis->count - 1; i-- > 0;) {
        const IesAngle image = {2 * degrees - axis->items[i].degrees, axis->items[i].offset};
        if (!ARRAY_PUSH(axis, image, error)) {
            return false;
        }
    }
    return true;
}

/* Files give only as much of the circle as their symmetry needs. */
static bool complete_circle(IesAxis *axis, Error *error)
{
    if (axis->count == 1 || is_about(axis->items[0].degrees, 90)) {
        move_axis(axis, -axis->items[0].degrees, false);
    }
    if (!mirror_at(axis, 90, error) || !mirror_at(axis, 180, error)) {
        return false;
    }
    const IesAngle *angles = axis->items;
    const float gap = 360 - ARRAY_LAST(axis).degrees;
    const bool one_step_short =
        axis->count == 1 || is_about(gap, angles[1].degrees) ||
        is_about(gap, ARRAY_LAST(axis).degrees - angles[axis->count - 2].degrees);
    const IesAngle closing = {360, angles[0].offset};
    return !is_about(angles[0].degrees, 0) || !one_step_short || ARRAY_PUSH(axis, closing, error);
}

/* For angles from a middle, at `middle`. Those that start at 0 are the same on both sides. */
static bool center_axis(IesAxis *axis, float middle, bool reverse, Error *error)
{
    const bool symmetrical = is_about(axis->items[0].degrees, 0);
    move_axis(axis, middle, symmetrical || reverse);
    return !symmetrical || mirror_at(axis, middle, error);
}

/* Types A and B are turned into type C as Cycles turns them. */
static bool arrange_profile(IesProfile *profile, Error *error)
{
    const float photometry = profile->head[HEAD_PHOTOMETRY];
    if (photometry == PHOTOMETRY_C) {
        return complete_circle(&profile->horizontal, error);
    }
    if (photometry == PHOTOMETRY_A) {
        move_axis(&profile->vertical, 90, false);
        return center_axis(&profile->horizontal, 180, true, error);
    }
    if (photometry != PHOTOMETRY_B) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "the photometric type %g is not 1, 2 or 3",
                    (double)photometry);
    }
    const IesAxis horizontal = profile->horizontal;
    profile->horizontal = profile->vertical;
    profile->vertical = horizontal;
    return center_axis(&profile->horizontal, 90, false, error) &&
           center_axis(&profile->vertical, 90, false, error);
}

static bool write_table(const IesProfile *profile, FloatArray *table, Error *error)
{
    const size_t columns = profile->horizontal.count;
    const size_t rows = profile->vertical.count;
    if (!ARRAY_RESIZE(table, IES_COUNTS + columns + rows + columns * rows, error)) {
        return false;
    }
    /* From candela to the watts of a lamp that shines so in all directions, under daylight's
     * efficacy of 177.83 lumens a watt. */
    const float scale = 4 * PI / 177.83f * profile->head[HEAD_MULTIPLIER] *
                        profile->head[HEAD_BALLAST] * profile->head[HEAD_LAMP_FACTOR];
    float *out = table->items;
    *out++ = (float)columns;
    *out++ = (float)rows;
    for (size_t i = 0; i < columns + rows; i++) {
        const IesAngle *angle =
            i < columns ? &profile->horizontal.items[i] : &profile->vertical.items[i - columns];
        *out++ = angle->degrees * (PI / 180);
    }
    for (size_t i = 0; i < columns * rows; i++) {
        *out++ = scale * profile->intensities[profile->horizontal.items[i / rows].offset +
                                              profile->vertical.items[i % rows].offset];
    }
    return true;
}

bool ies_table(const ShaderNode *node, FloatArray *table, Error *error)
{
    const char *text = node_value(node, "ies")->text;
    const char *path = text ? NULL : node_value(node, "filename")->text;
    if (!text && !path) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "it has neither `ies` nor `filename`");
    }
    ByteArray file = {0};
    if (path && !file_read(path, &file, error)) {
        return false;
    }
    text = path ? (const char *)file.items : text;
    FloatArray numbers = {0};
    IesProfile profile = {0};
    const bool ok = read_profile(text, &numbers, &profile, error) &&
                    arrange_profile(&profile, error) && write_table(&profile, table, error);
    if (!ok && path) {
        error_prefix(error, "%s: ", path);
    }
    ARRAY_FREE(&profile.horizontal);
    ARRAY_FREE(&profile.vertical);
    ARRAY_FREE(&numbers);
    ARRAY_FREE(&file);
    return ok;
}

/* Radiance HDR: Ward, "Real Pixels", Graphics Gems II. */
#include "image/codec.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINE = 128, EXPONENT_BIAS = 128 + 8 };

typedef uint8_t Rgbe[4];

/* One of the two halves of a resolution line such as "-Y 512 +X 1024". */
typedef struct HdrAxis {
    bool vertical;
    bool backwards; /* From the right, or from the bottom. */
    int64_t length;
} HdrAxis;

static const uint8_t *take(EncodedImage *rest, size_t size)
{
    if (size > rest->size) {
        return NULL;
    }
    rest->size -= size;
    rest->bytes += size;
    return rest->bytes - size;
}

/* Keeps the start of a long line, and drops a carriage return. */
static bool read_line(EncodedImage *rest, char line[MAX_LINE], Error *error)
{
    const uint8_t *end = memchr(rest->bytes, '\n', rest->size);
    if (!end) {
        return FAIL_CUT_OFF(error);
    }
    const size_t length = (size_t)(end - rest->bytes);
    memset(line, 0, MAX_LINE);
    memcpy(line, rest->bytes, MIN(length, MAX_LINE - 1));
    line[strcspn(line, "\r")] = 0;
    take(rest, length + 1);
    return true;
}

static bool parse_axis(char **text, HdrAxis *axis)
{
    const char *at = *text + strspn(*text, " ");
    if ((at[0] != '+' && at[0] != '-') || (at[1] != 'X' && at[1] != 'Y')) {
        return false;
    }
    axis->vertical = at[1] == 'Y';
    axis->backwards = (at[0] == '+') == axis->vertical;
    axis->length = strtoll(at + 2, text, 10);
    return true;
}

static bool read_header(EncodedImage *rest, HdrAxis *across, HdrAxis *along, Error *error)
{
    char line[MAX_LINE];
    do {
        if (!read_line(rest, line, error)) {
            return false;
        }
        if (strncmp(line, "FORMAT=", 7) == 0 && !strstr(line, "32-bit_rle_rgbe")) {
            return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "Radiance \"%s\" is not RGBE", line);
        }
    } while (line[0]);
    if (!read_line(rest, line, error)) {
        return false;
    }
    char *text = line;
    if (!parse_axis(&text, across) || !parse_axis(&text, along) ||
        across->vertical == along->vertical) {
        return FAIL_IMAGE(error, "bad Radiance HDR: no size such as \"-Y 512 +X 1024\"");
    }
    return true;
}

static bool fail_run(Error *error)
{
    return FAIL_IMAGE(error, "bad Radiance HDR: a run of pixels does not fit its row");
}

static bool read_component_runs(EncodedImage *rest, Rgbe *row, size_t length, int component,
                                Error *error)
{
    for (size_t x = 0; x < length;) {
        const uint8_t *code = take(rest, 1);
        const bool repeats = code && *code > 128;
        const size_t count = !code ? 0 : repeats ? *code - 128U : *code;
        const uint8_t *values = code ? take(rest, repeats ? 1 : count) : NULL;
        if (!values) {
            return FAIL_CUT_OFF(error);
        }
        if (count == 0 || count > length - x) {
            return fail_run(error);
        }
        for (size_t i = 0; i < count; i++) {
            row[x++][component] = values[repeats ? 0 : i];
        }
    }
    return true;
}

/* Plain pixels, where (1, 1, 1, n) repeats the last; each further one holds a higher byte of n. */
static bool read_pixel_runs(EncodedImage *rest, Rgbe *row, size_t length, Error *error)
{
    unsigned shift = 0;
    for (size_t x = 0; x < length;) {
        const uint8_t *pixel = take(rest, sizeof(Rgbe));
        if (!pixel) {
            return FAIL_CUT_OFF(error);
        }
        if (x == 0 || little_endian(pixel, 3) != 0x010101) {
            memcpy(row[x++], pixel, sizeof(Rgbe));
            shift = 0;
            continue;
        }
        if (shift > 16 || (size_t)pixel[3] << shift > length - x) {
            return fail_run(error);
        }
        for (const size_t end = x + ((size_t)pixel[3] << shift); x < end; x++) {
            memcpy(row[x], row[x - 1], sizeof(Rgbe));
        }
        shift += 8;
    }
    return true;
}

static bool read_row(EncodedImage *rest, Rgbe *row, size_t length, Error *error)
{
    const uint8_t marker[4] = {2, 2, (uint8_t)(length >> 8), (uint8_t)length};
    if (length < 8 || length > INT16_MAX || rest->size < sizeof marker ||
        memcmp(rest->bytes, marker, sizeof marker) != 0) {
        return read_pixel_runs(rest, row, length, error);
    }
    take(rest, sizeof marker);
    bool ok = true;
    for (int component = 0; ok && component < 4; component++) {
        ok = read_component_runs(rest, row, length, component, error);
    }
    return ok;
}

static size_t position(HdrAxis axis, int64_t index)
{
    return (size_t)(axis.backwards ? axis.length - 1 - index : index);
}

bool hdr_decode(const EncodedImage *file, Image *image, Error *error)
{
    EncodedImage rest = *file;
    HdrAxis across, along;
    if (!read_header(&rest, &across, &along, error) ||
        !image_prepare(image, file->goal, (along.vertical ? across : along).length,
                       (along.vertical ? along : across).length, 3, SAMPLE_FLOAT, error)) {
        return false;
    }
    if (file->goal == DECODE_HEADER) {
        return true;
    }
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++) {
        scales[exponent] = ldexpf(1, exponent - EXPONENT_BIAS);
    }
    Rgbe *row = NEW(Rgbe, (size_t)along.length, error);
    bool ok = row != NULL;
    for (int64_t j = 0; ok && j < across.length; j++) {
        ok = read_row(&rest, row, (size_t)along.length, error);
        for (int64_t i = 0; ok && i < along.length; i++) {
            const size_t u = position(along, i), v = position(across, j);
            float *rgb =
                (float *)image_pixel(image, along.vertical ? v : u, along.vertical ? u : v);
            for (int c = 0; c < 3; c++) {
                rgb[c] = (float)row[i][c] * scales[row[i][3]];
            }
        }
    }
    memory_free(row);
    return ok;
}

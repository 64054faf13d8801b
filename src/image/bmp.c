/* Windows and OS/2 bitmaps: palettes, bit fields and run-length encoding. */
#include "image/codec.h"

enum { FILE_HEADER_BYTES = 14, CORE_HEADER_BYTES = 12, INFO_HEADER_BYTES = 40 };
enum { PLAIN = 0, RUNS_8 = 1, RUNS_4 = 2, BIT_FIELDS = 3, ALPHA_BIT_FIELDS = 6 };
enum { END_OF_ROW = 0, END_OF_IMAGE = 1, JUMP = 2 };

typedef struct BmpFile {
    int64_t width, height;
    bool from_top;
    uint32_t depth, compression;
    uint32_t masks[4]; /* Red, green, blue and alpha. */
    const uint8_t *palette;
    size_t palette_length, palette_step;
    const uint8_t *data;
    size_t data_size;
} BmpFile;

/* Bytes past the end of the file read as zero. */
static uint32_t field(const EncodedImage *file, size_t offset, size_t size)
{
    return offset + size <= file->size ? little_endian(file->bytes + offset, size) : 0;
}

static void read_masks(const EncodedImage *file, size_t header_bytes, BmpFile *bitmap)
{
    static const uint32_t narrow[4] = {0x7c00, 0x03e0, 0x001f, 0};
    static const uint32_t wide[4] = {0xff0000, 0xff00, 0xff, 0xff000000};
    const bool stored = bitmap->compression >= BIT_FIELDS;
    const bool has_alpha = stored ? header_bytes >= 56 || bitmap->compression == ALPHA_BIT_FIELDS
                                  : bitmap->depth == 32;
    for (size_t c = 0; c < (has_alpha ? 4U : 3U); c++) {
        bitmap->masks[c] = stored ? field(file, FILE_HEADER_BYTES + INFO_HEADER_BYTES + 4 * c, 4)
                                  : (bitmap->depth == 16 ? narrow : wide)[c];
    }
}

static bool is_known_form(uint32_t depth, uint32_t compression)
{
    switch (compression) {
    case PLAIN:
        return depth == 24 || (depth && depth <= 32 && !(depth & (depth - 1)));
    case RUNS_8:
        return depth == 8;
    case RUNS_4:
        return depth == 4;
    case BIT_FIELDS:
    case ALPHA_BIT_FIELDS:
        return depth == 16 || depth == 32;
    default:
        return false;
    }
}

static bool read_header(const EncodedImage *file, BmpFile *bitmap, Error *error)
{
    const size_t data_offset = field(file, 10, 4), header_bytes = field(file, 14, 4);
    const size_t palette_offset = FILE_HEADER_BYTES + header_bytes;
    if (data_offset >= file->size || header_bytes < CORE_HEADER_BYTES ||
        data_offset < palette_offset) {
        return FAIL_IMAGE(error, "the BMP header is damaged or cut off");
    }
    const bool is_core = header_bytes == CORE_HEADER_BYTES;
    const int64_t height = is_core ? (int32_t)field(file, 20, 2) : (int32_t)field(file, 22, 4);
    *bitmap = (BmpFile){.width = (int32_t)field(file, 18, is_core ? 2 : 4),
                        .height = height < 0 ? -height : height,
                        .from_top = height < 0,
                        .depth = field(file, is_core ? 24 : 28, 2),
                        .compression = header_bytes >= 20 ? field(file, 30, 4) : PLAIN,
                        .palette = file->bytes + palette_offset,
                        .palette_step = is_core ? 3 : 4,
                        .data = file->bytes + data_offset,
                        .data_size = file->size - data_offset};
    bitmap->palette_length = (data_offset - palette_offset) / bitmap->palette_step;
    if (!is_known_form(bitmap->depth, bitmap->compression)) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                    "BMP of %u bits a pixel with compression %u is not supported", bitmap->depth,
                    bitmap->compression);
    }
    read_masks(file, header_bytes, bitmap);
    return true;
}

/* Pixel `index` of a row. Those narrower than a byte start at its high bits. */
static uint32_t pixel_value(const uint8_t *row, size_t index, uint32_t depth)
{
    if (depth >= 8) {
        return little_endian(row + index * (depth / 8), depth / 8);
    }
    const size_t bit = index * depth;
    return (uint32_t)row[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1);
}

static bool store_pixel(const BmpFile *bitmap, uint32_t value, size_t x, size_t y, Image *image,
                        Error *error)
{
    if (x >= image->width || y >= image->height) {
        return true; /* Run-length encoders may write a row's padding. */
    }
    if (bitmap->depth <= 8) {
        if (value >= bitmap->palette_length) {
            return FAIL_IMAGE(error, "bad BMP: colour %u is not in the palette", value);
        }
        value = little_endian(bitmap->palette + value * bitmap->palette_step, 3);
    }
    uint8_t *target = image_pixel(image, x, bitmap->from_top ? y : image->height - 1 - y);
    for (int c = 0; c < image->channels; c++) {
        target[c] = bitmap->masks[c] ? masked_sample(value, bitmap->masks[c]) : 0;
    }
    return true;
}

static bool read_rows(const BmpFile *bitmap, Image *image, Error *error)
{
    const size_t row_bits = (size_t)image->width * bitmap->depth;
    const size_t row_bytes = (row_bits + 31) / 32 * 4;
    if (row_bytes * (image->height - 1) + (row_bits + 7) / 8 > bitmap->data_size) {
        return FAIL_CUT_OFF(error);
    }
    bool ok = true;
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; ok && x < image->width; x++) {
            const uint32_t value = pixel_value(bitmap->data + y * row_bytes, x, bitmap->depth);
            ok = store_pixel(bitmap, value, x, y, image, error);
        }
    }
    return ok;
}

static bool read_runs(const BmpFile *bitmap, Image *image, Error *error)
{
    size_t x = 0, y = 0;
    for (size_t at = 0; y < image->height;) {
        if (at + 2 > bitmap->data_size) {
            return FAIL_CUT_OFF(error);
        }
        const uint8_t *code = bitmap->data + at;
        const bool repeats = code[0] > 0, is_literal = !repeats && code[1] > JUMP;
        const size_t count = is_literal ? code[1] : code[0];
        at += is_literal ? 2 + (count * bitmap->depth + 15) / 16 * 2
                         : (!repeats && code[1] == JUMP ? 4 : 2);
        if (at > bitmap->data_size) {
            return FAIL_CUT_OFF(error);
        }
        for (size_t i = 0; i < count; i++) {
            const uint32_t value =
                repeats ? pixel_value(code + 1, i % (8 / bitmap->depth), bitmap->depth)
                        : pixel_value(code + 2, i, bitmap->depth);
            if (!store_pixel(bitmap, value, x++, y, image, error)) {
                return false;
            }
        }
        if (count == 0) {
            x = code[1] == JUMP ? x + code[2] : 0;
            y += code[1] == JUMP ? code[3] : code[1] == END_OF_ROW ? 1 : image->height;
        }
    }
    return true;
}

bool bmp_decode(const EncodedImage *file, Image *image, Error *error)
{
    BmpFile bitmap;
    if (!read_header(file, &bitmap, error) ||
        !image_allocate(image, bitmap.width, bitmap.height, bitmap.masks[3] ? 4 : 3, SAMPLE_UINT8,
                        error)) {
        return false;
    }
    if (bitmap.compression == RUNS_8 || bitmap.compression == RUNS_4) {
        return read_runs(&bitmap, image, error);
    }
    if (!read_rows(&bitmap, image, error)) {
        return false;
    }
    if (bitmap.compression == PLAIN) {
        image_ignore_empty_alpha(image);
    }
    return true;
}

/* Writes PNG with libdeflate, which is several times faster than the zlib inside libpng. */
#include "base/file.h"
#include "image/codec.h"

#include <libdeflate.h>

enum { COMPRESSION_LEVEL = 4, FILTER_AVERAGE = 3, MAX_CHUNK_BYTES = 1 << 30 };

static void store_big_endian(uint8_t *bytes, uint32_t value)
{
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

static void write_chunk(FILE *stream, const char *tag, const void *body, size_t size)
{
    uint8_t number[4];
    store_big_endian(number, (uint32_t)size);
    fwrite(number, 1, sizeof number, stream);
    fwrite(tag, 1, 4, stream);
    fwrite(body, 1, size, stream);
    store_big_endian(number, libdeflate_crc32(libdeflate_crc32(0, tag, 4), body, size));
    fwrite(number, 1, sizeof number, stream);
}

/* Predicts each byte by the mean of its left and upper neighbours, which suits rendering noise. */
static void filter_row(const Image *image, uint32_t y, uint8_t *target)
{
    const size_t step = image_pixel_bytes(image);
    const size_t swap = image->type == SAMPLE_UINT16; /* PNG is big-endian. */
    const uint8_t *row = image_pixel(image, 0, y);
    const uint8_t *above = y ? image_pixel(image, 0, y - 1) : NULL;
    *target++ = FILTER_AVERAGE;
    for (size_t i = 0; i < image->width * step; i++) {
        const int sum = (i >= step ? row[i - step] : 0) + (above ? above[i] : 0);
        target[i ^ swap] = (uint8_t)(row[i] - sum / 2);
    }
}

static bool compress_pixels(const Image *image, ByteArray *packed, Error *error)
{
    const size_t row_bytes = 1 + image->width * image_pixel_bytes(image);
    const size_t size = row_bytes * image->height;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor) {
        return FAIL_MEMORY(error);
    }
    uint8_t *filtered = NEW(uint8_t, size, error);
    const bool ok =
        filtered && ARRAY_RESIZE(packed, libdeflate_zlib_compress_bound(compressor, size), error);
    if (ok) {
        for (uint32_t y = 0; y < image->height; y++) {
            filter_row(image, y, filtered + y * row_bytes);
        }
        packed->count =
            libdeflate_zlib_compress(compressor, filtered, size, packed->items, packed->count);
    }
    memory_free(filtered);
    libdeflate_free_compressor(compressor);
    return ok;
}

static void write_chunks(FILE *stream, const Image *image, const ByteArray *packed)
{
    static const uint8_t color_types[] = {0, 4, 2, 6};
    static const uint8_t perceptual_intent = 0;
    uint8_t header[13] = {
        [8] = (uint8_t)(8 * sample_bytes(image->type)), [9] = color_types[image->channels - 1]};
    store_big_endian(header, image->width);
    store_big_endian(header + 4, image->height);
    fputs("\x89PNG\r\n\x1a\n", stream);
    write_chunk(stream, "IHDR", header, sizeof header);
    write_chunk(stream, "sRGB", &perceptual_intent, 1);
    for (size_t at = 0; at < packed->count; at += MAX_CHUNK_BYTES) {
        write_chunk(stream, "IDAT", packed->items + at, MIN(packed->count - at, MAX_CHUNK_BYTES));
    }
    write_chunk(stream, "IEND", "", 0);
}

bool image_write_png(const char *path, const Image *image, Error *error)
{
    if (image->type == SAMPLE_FLOAT || image->channels < 1 || image->channels > 4) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "%s: PNG holds 1 to 4 channels of 8 or 16 bits",
                    path);
    }
    ByteArray packed = {0};
    OutputFile output;
    bool ok = compress_pixels(image, &packed, error) && output_open(&output, path, error);
    if (ok) {
        write_chunks(output.stream, image, &packed);
        ok = output_commit(&output, error);
    }
    ARRAY_FREE(&packed);
    return ok;
}

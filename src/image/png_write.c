/* Writes PNG with libdeflate, which is several times faster than the zlib inside libpng. Only
 * zlib can join compressed pieces, though, so it writes a canvas whose blank rows repeat. */
#include "base/file.h"
#include "image/codec.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

enum { COMPRESSION_LEVEL = 4, FILTER_LEFT = 1, FILTER_AVERAGE = 3, MAX_CHUNK_BYTES = 1 << 30 };
enum { DEFLATE_WINDOW_BITS = 15, DEFLATE_MEMORY_LEVEL = 8, DEFLATE_PIECE_BYTES = 1 << 12 };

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

/* By its left neighbour alone, so that every blank row comes out the same. */
static void filter_padded_row(const PaddedImage *padded, uint32_t y, uint8_t *target)
{
    const Image *image = &padded->image;
    const Canvas canvas = padded->canvas;
    const size_t step = image_pixel_bytes(image);
    const size_t swap = image->type == SAMPLE_UINT16;
    const uint8_t *left = (const uint8_t[4 * sizeof(uint16_t)]){0};
    *target++ = FILTER_LEFT;
    for (uint32_t x = 0; x < canvas.width; x++, target += step) {
        const bool is_stored = x - canvas.x < image->width && y - canvas.y < image->height;
        const uint8_t *pixel =
            is_stored ? image_pixel(image, x - canvas.x, y - canvas.y) : padded->blank;
        for (size_t i = 0; i < step; i++) {
            target[i ^ swap] = (uint8_t)(pixel[i] - left[i]);
        }
        left = pixel;
    }
}

static bool deflate_onto(z_stream *stream, uint8_t *bytes, size_t size, int flush,
                         ByteArray *packed, Error *error)
{
    uint8_t piece[DEFLATE_PIECE_BYTES];
    stream->next_in = bytes;
    stream->avail_in = (uInt)size;
    do {
        stream->next_out = piece;
        stream->avail_out = sizeof piece;
        deflate(stream, flush);
        if (!ARRAY_APPEND(packed, piece, sizeof piece - stream->avail_out, error)) {
            return false;
        }
    } while (!stream->avail_out);
    return true;
}

/* A full flush ends on a byte and forgets what came before, so what lies between two may repeat. */
static bool deflate_padded(z_stream *stream, const PaddedImage *padded, uint8_t *row, size_t size,
                           ByteArray *packed, Error *error)
{
    static const uint8_t zlib_header[] = {0x78, 0x01};
    const Canvas canvas = padded->canvas;
    ByteArray blank = {0};
    filter_padded_row(padded, canvas.height, row);
    const uLong blank_sum = adler32(1, row, (uInt)size);
    bool ok = deflate_onto(stream, row, size, Z_FULL_FLUSH, &blank, error) &&
              ARRAY_APPEND(packed, zlib_header, sizeof zlib_header, error);
    uLong sum = 1;
    for (uint32_t y = 0; ok && y < canvas.height; y++) {
        if (y - canvas.y < padded->image.height) {
            filter_padded_row(padded, y, row);
            sum = adler32(sum, row, (uInt)size);
            const bool is_last = y + 1 == canvas.y + padded->image.height;
            ok =
                deflate_onto(stream, row, size, is_last ? Z_FULL_FLUSH : Z_NO_FLUSH, packed, error);
        } else {
            sum = adler32_combine(sum, blank_sum, (z_off_t)size);
            ok = ARRAY_APPEND(packed, blank.items, blank.count, error);
        }
    }
    ARRAY_FREE(&blank);
    uint8_t ending[4];
    store_big_endian(ending, (uint32_t)sum);
    return ok && deflate_onto(stream, row, 0, Z_FINISH, packed, error) &&
           ARRAY_APPEND(packed, ending, sizeof ending, error);
}

static bool compress_padded(const PaddedImage *padded, ByteArray *packed, Error *error)
{
    z_stream stream = {0};
    if (deflateInit2(&stream, COMPRESSION_LEVEL, Z_DEFLATED, -DEFLATE_WINDOW_BITS,
                     DEFLATE_MEMORY_LEVEL, Z_RLE) != Z_OK) {
        return FAIL_MEMORY(error);
    }
    const size_t size = 1 + padded->canvas.width * image_pixel_bytes(&padded->image);
    uint8_t *row = NEW(uint8_t, size, error);
    const bool ok = row && deflate_padded(&stream, padded, row, size, packed, error);
    memory_free(row);
    deflateEnd(&stream);
    return ok;
}

static void write_chunks(FILE *stream, const Image *image, Canvas canvas, const ByteArray *packed)
{
    static const uint8_t color_types[] = {0, 4, 2, 6};
    static const uint8_t perceptual_intent = 0;
    uint8_t header[13] = {
        [8] = (uint8_t)(8 * sample_bytes(image->type)), [9] = color_types[image->channels - 1]};
    store_big_endian(header, canvas.width);
    store_big_endian(header + 4, canvas.height);
    fputs("\x89PNG\r\n\x1a\n", stream);
    write_chunk(stream, "IHDR", header, sizeof header);
    write_chunk(stream, "sRGB", &perceptual_intent, 1);
    for (size_t at = 0; at < packed->count; at += MAX_CHUNK_BYTES) {
        write_chunk(stream, "IDAT", packed->items + at, MIN(packed->count - at, MAX_CHUNK_BYTES));
    }
    write_chunk(stream, "IEND", "", 0);
}

bool image_write_padded_png(const char *path, const PaddedImage *padded, Error *error)
{
    const Image *image = &padded->image;
    const Canvas canvas = padded->canvas;
    if (image->type == SAMPLE_FLOAT || image->channels < 1 || image->channels > 4) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "%s: PNG holds 1 to 4 channels of 8 or 16 bits",
                    path);
    }
    ByteArray packed = {0};
    OutputFile output;
    const bool is_whole = canvas.width == image->width && canvas.height == image->height;
    bool ok = (is_whole ? compress_pixels(image, &packed, error)
                        : compress_padded(padded, &packed, error)) &&
              output_open(&output, path, error);
    if (ok) {
        write_chunks(output.stream, image, canvas, &packed);
        ok = output_commit(&output, error);
    }
    ARRAY_FREE(&packed);
    return ok;
}

bool image_write_png(const char *path, const Image *image, Error *error)
{
    const PaddedImage whole = {*image, {image->width, image->height, 0, 0}, image->pixels};
    return image_write_padded_png(path, &whole, error);
}

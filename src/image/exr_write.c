/* Writes OpenEXR directly ("OpenEXR File Layout"), so that chunks are compressed in parallel. */
#include "base/file.h"
#include "base/parallel.h"
#include "image/codec.h"

#include <half.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_ROWS = 16,
    /* The low bits of a render are noise, so searching harder saves almost nothing. */
    COMPRESSION_LEVEL = 1,
    COMPRESSION_ZIP = 3,
    TYPE_HALF = 1,
    TYPE_FLOAT = 2,
    MAX_SHORT_NAME = 31,
    MAX_NAME = 255,
    FLAG_LONG_NAMES = 0x400,
    MAX_PADDED_PIXELS = 1 << 27 /* A frame of 16K fits. */
};

typedef struct ExrWriter {
    ExrImage exr;                 /* With its channels sorted, as the format demands. */
    uint32_t x, y, width, height; /* The data window, on the canvas. */
    size_t row_bytes;
    ByteArray *chunks;
    size_t chunk_count;
    size_t blank_chunk; /* The first that is whole and blank, which stands for all such. */
} ExrWriter;

static int compare_channels(const void *a, const void *b)
{
    return strcmp(((const ExrChannel *)a)->name, ((const ExrChannel *)b)->name);
}

/* A finite value must not overflow to infinity. */
static uint16_t to_half(float value)
{
    const float largest = 65504;
    return imath_float_to_half(value > largest ? largest : value < -largest ? -largest : value);
}

/* `row` counts from the top of the data window. */
static void gather_row(const ExrWriter *writer, size_t row, uint8_t *target)
{
    const ExrImage *exr = &writer->exr;
    const size_t y = writer->y + row - exr->canvas.y; /* Rows above the image wrap round. */
    if (y >= exr->height || writer->width > exr->width) {
        memset(target, 0, writer->row_bytes);
    }
    const size_t before = exr->canvas.x - writer->x;
    for (size_t c = 0; y < exr->height && c < exr->channel_count; c++) {
        const ExrChannel channel = exr->channels[c];
        const float *values = channel.values + y * exr->width * channel.stride;
        const size_t value_bytes = channel.half ? sizeof(uint16_t) : sizeof(float);
        target += before * value_bytes;
        for (size_t x = 0; x < exr->width; x++) {
            if (channel.half) {
                const uint16_t bits = to_half(values[x * channel.stride]);
                memcpy(target, &bits, sizeof bits);
                target += sizeof bits;
            } else {
                memcpy(target, &values[x * channel.stride], sizeof(float));
                target += sizeof(float);
            }
        }
        target += (writer->width - before - exr->width) * value_bytes;
    }
}

static bool is_whole_and_blank(const ExrWriter *writer, size_t chunk)
{
    const size_t top = writer->y + chunk * CHUNK_ROWS;
    return (chunk + 1) * CHUNK_ROWS <= writer->height &&
           (top + CHUNK_ROWS <= writer->exr.canvas.y ||
            top >= writer->exr.canvas.y + writer->exr.height);
}

static ByteArray *chunk_at(const ExrWriter *writer, size_t index)
{
    return &writer->chunks[is_whole_and_blank(writer, index) ? writer->blank_chunk : index];
}

/* Even bytes and then odd bytes, each as its difference from the one before. */
static void predict(const uint8_t *restrict raw, size_t size, uint8_t *restrict target)
{
    const size_t middle = size / 2;
    target[0] = raw[0];
    target[middle] = (uint8_t)(raw[1] - raw[size - 2] + 128);
    for (size_t i = 1; i < middle; i++) {
        target[i] = (uint8_t)(raw[2 * i] - raw[2 * i - 2] + 128);
        target[middle + i] = (uint8_t)(raw[2 * i + 1] - raw[2 * i - 1] + 128);
    }
}

static bool pack_chunk(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    const ExrWriter *writer = context;
    const size_t rows = MIN(CHUNK_ROWS, writer->height - index * CHUNK_ROWS);
    const size_t size = rows * writer->row_bytes;
    ByteArray *chunk = &writer->chunks[index];
    if (chunk != chunk_at(writer, index)) {
        return true;
    }
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor) {
        return FAIL_MEMORY(error);
    }
    uint8_t *scratch = memory_resize(NULL, 2, size, error);
    bool ok = scratch != NULL;
    if (ok) {
        for (size_t row = 0; row < rows; row++) {
            gather_row(writer, index * CHUNK_ROWS + row, scratch + row * writer->row_bytes);
        }
        predict(scratch, size, scratch + size);
        ok = ARRAY_APPEND(chunk, scratch, size, error);
    }
    if (ok) {
        /* A chunk that does not shrink is stored as it is. */
        const size_t packed =
            libdeflate_zlib_compress(compressor, scratch + size, size, scratch, size - 1);
        if (packed) {
            memcpy(chunk->items, scratch, packed);
            chunk->count = packed;
        }
    }
    memory_free(scratch);
    libdeflate_free_compressor(compressor);
    return ok;
}

static void write_integer(FILE *stream, size_t value)
{
    fwrite(&(uint32_t){(uint32_t)value}, sizeof(uint32_t), 1, stream);
}

static void write_name(FILE *stream, const char *name)
{
    fwrite(name, 1, strlen(name) + 1, stream);
}

/* With no `value`, the caller writes the `size` bytes. */
static void write_attribute(FILE *stream, const char *name, const char *type, const void *value,
                            size_t size)
{
    write_name(stream, name);
    write_name(stream, type);
    write_integer(stream, size);
    if (value) {
        fwrite(value, 1, size, stream);
    }
}

static void write_channel_list(FILE *stream, const ExrImage *exr)
{
    size_t size = 1;
    for (size_t c = 0; c < exr->channel_count; c++) {
        size += strlen(exr->channels[c].name) + 1 + 4 * sizeof(int32_t);
    }
    write_attribute(stream, "channels", "chlist", NULL, size);
    for (size_t c = 0; c < exr->channel_count; c++) {
        const int32_t layout[4] = {exr->channels[c].half ? TYPE_HALF : TYPE_FLOAT, 0, 1, 1};
        write_name(stream, exr->channels[c].name);
        fwrite(layout, sizeof layout, 1, stream);
    }
    fputc(0, stream);
}

static size_t longest_name(const ExrImage *exr)
{
    size_t longest = 0;
    for (size_t i = 0; i < exr->channel_count; i++) {
        longest = MAX(longest, strlen(exr->channels[i].name));
    }
    for (size_t i = 0; i < exr->attribute_count; i++) {
        longest = MAX(longest, strlen(exr->attributes[i].name));
    }
    return longest;
}

static void write_header(FILE *stream, const ExrWriter *writer)
{
    const ExrImage *exr = &writer->exr;
    const uint32_t data[4] = {writer->x, writer->y, writer->x + writer->width - 1,
                              writer->y + writer->height - 1};
    const uint32_t window[4] = {0, 0, exr->canvas.width - 1, exr->canvas.height - 1};
    const float one = 1, centre[2] = {0, 0};
    fputs(EXR_SIGNATURE, stream);
    write_integer(stream, longest_name(exr) > MAX_SHORT_NAME ? 2 | FLAG_LONG_NAMES : 2);
    write_channel_list(stream, exr);
    write_attribute(stream, "compression", "compression", &(uint8_t){COMPRESSION_ZIP}, 1);
    write_attribute(stream, "dataWindow", "box2i", data, sizeof data);
    write_attribute(stream, "displayWindow", "box2i", window, sizeof window);
    write_attribute(stream, "lineOrder", "lineOrder", &(uint8_t){0}, 1);
    write_attribute(stream, "pixelAspectRatio", "float", &one, sizeof one);
    write_attribute(stream, "screenWindowCenter", "v2f", centre, sizeof centre);
    write_attribute(stream, "screenWindowWidth", "float", &one, sizeof one);
    for (size_t i = 0; i < exr->attribute_count; i++) {
        const ExrAttribute text = exr->attributes[i];
        write_attribute(stream, text.name, "string", text.text, strlen(text.text));
    }
    fputc(0, stream);
}

static bool write_file(const char *path, const ExrWriter *writer, Error *error)
{
    OutputFile output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    write_header(output.stream, writer);
    uint64_t offset = (uint64_t)ftello(output.stream) + writer->chunk_count * sizeof offset;
    for (size_t i = 0; i < writer->chunk_count; i++) {
        fwrite(&offset, sizeof offset, 1, output.stream);
        offset += 2 * sizeof(int32_t) + chunk_at(writer, i)->count;
    }
    for (size_t i = 0; i < writer->chunk_count; i++) {
        write_integer(output.stream, writer->y + i * CHUNK_ROWS);
        write_integer(output.stream, chunk_at(writer, i)->count);
        fwrite(chunk_at(writer, i)->items, 1, chunk_at(writer, i)->count, output.stream);
    }
    return output_commit(&output, error);
}

static bool check_layout(const char *path, ExrWriter *writer, Error *error)
{
    const ExrImage *exr = &writer->exr;
    for (size_t c = 0; c < exr->channel_count; c++) {
        const ExrChannel *channel = &exr->channels[c];
        if (!channel->name[0] || (c && compare_channels(channel - 1, channel) == 0)) {
            return FAIL(error, CLEAVE_ERROR_ARGUMENT, "%s: the channel name \"%s\" is %s", path,
                        channel->name, channel->name[0] ? "used twice" : "empty");
        }
        writer->row_bytes += writer->width * (channel->half ? sizeof(uint16_t) : sizeof(float));
    }
    if (longest_name(exr) > MAX_NAME) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "%s: an OpenEXR name has at most %d bytes", path,
                    MAX_NAME);
    }
    if (!writer->row_bytes || !exr->height || writer->row_bytes > INT32_MAX / CHUNK_ROWS) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "%s: OpenEXR cannot hold %u x %u x %zu values",
                    path, exr->width, exr->height, exr->channel_count);
    }
    return true;
}

static ExrWriter lay_out(const ExrImage *exr)
{
    ExrWriter writer = {*exr,       exr->canvas.x, exr->canvas.y,
                        exr->width, exr->height,   .row_bytes = 0};
    Canvas *canvas = &writer.exr.canvas;
    *canvas = canvas->width ? *canvas : (Canvas){exr->width, exr->height, 0, 0};
    if ((uint64_t)canvas->width * canvas->height <= MAX_PADDED_PIXELS) {
        writer.x = writer.y = 0;
        writer.width = canvas->width;
        writer.height = canvas->height;
    }
    writer.chunk_count = ((size_t)writer.height + CHUNK_ROWS - 1) / CHUNK_ROWS;
    while (writer.blank_chunk < writer.chunk_count &&
           !is_whole_and_blank(&writer, writer.blank_chunk)) {
        writer.blank_chunk++;
    }
    return writer;
}

bool image_write_exr(const char *path, const ExrImage *exr, Error *error)
{
    ExrChannel *sorted = memory_copy(exr->channels, exr->channel_count, sizeof *sorted, error);
    if (!sorted) {
        return false;
    }
    qsort(sorted, exr->channel_count, sizeof *sorted, compare_channels);
    ExrWriter writer = lay_out(exr);
    writer.exr.channels = sorted;
    writer.chunks = NEW(ByteArray, writer.chunk_count, error);
    const bool ok = writer.chunks && check_layout(path, &writer, error) &&
                    parallel_for(0, writer.chunk_count, 1, pack_chunk, &writer, error) &&
                    write_file(path, &writer, error);
    for (size_t i = 0; writer.chunks && i < writer.chunk_count; i++) {
        ARRAY_FREE(&writer.chunks[i]);
    }
    memory_free(writer.chunks);
    memory_free(sorted);
    return ok;
}

/* Truevision TGA 2.0: colour-mapped, true-colour and grey, plain or run-length encoded. */
#include "image/codec.h"

enum { HEADER_BYTES = 18, KIND_MAPPED = 1, KIND_COLOR = 2, KIND_GREY = 3, FLAG_RUNS = 8 };

typedef struct TgaHeader {
    unsigned kind, depth;
    unsigned map_first, map_length, map_depth;
    uint32_t width, height;
    bool has_runs, has_alpha_bits, from_right, from_top;
    size_t map_offset, pixel_offset;
} TgaHeader;

static size_t bytes_of(unsigned depth)
{
    return (depth + 7) / 8;
}

static TgaHeader parse_header(const uint8_t *bytes)
{
    TgaHeader header = {.kind = bytes[2] & ~FLAG_RUNS,
                        .depth = bytes[16],
                        .map_first = little_endian(bytes + 3, 2),
                        .map_length = bytes[1] ? little_endian(bytes + 5, 2) : 0,
                        .map_depth = bytes[7],
                        .width = little_endian(bytes + 12, 2),
                        .height = little_endian(bytes + 14, 2),
                        .has_runs = bytes[2] & FLAG_RUNS,
                        .has_alpha_bits = bytes[17] & 0x0f,
                        .from_right = bytes[17] & 0x10,
                        .from_top = bytes[17] & 0x20,
                        .map_offset = HEADER_BYTES + (size_t)bytes[0]};
    header.pixel_offset = header.map_offset + header.map_length * bytes_of(header.map_depth);
    return header;
}

static bool is_color_depth(unsigned depth)
{
    return depth == 15 || depth == 16 || depth == 24 || depth == 32;
}

bool tga_is_plausible(const EncodedImage *file)
{
    if (file->size < HEADER_BYTES || file->bytes[1] > 1) {
        return false;
    }
    const TgaHeader header = parse_header(file->bytes);
    const bool is_narrow = header.depth == 8 || header.depth == 16;
    return header.width && header.height &&
           ((header.kind == KIND_MAPPED && is_narrow && is_color_depth(header.map_depth)) ||
            (header.kind == KIND_COLOR && is_color_depth(header.depth)) ||
            (header.kind == KIND_GREY && is_narrow));
}

static unsigned color_depth(const TgaHeader *header)
{
    return header->kind == KIND_MAPPED ? header->map_depth : header->depth;
}

static int channel_count(const TgaHeader *header)
{
    if (header->kind == KIND_GREY) {
        return (int)header->depth / 8;
    }
    return color_depth(header) == 32 || (color_depth(header) == 16 && header->has_alpha_bits) ? 4
                                                                                              : 3;
}

static bool convert_pixel(const EncodedImage *file, const TgaHeader *header, const uint8_t *source,
                          uint8_t *target, Error *error)
{
    static const uint32_t narrow_masks[4] = {0x7c00, 0x03e0, 0x001f, 0x8000};
    static const int wide_order[4] = {2, 1, 0, 3};
    const size_t color_bytes = bytes_of(color_depth(header));
    if (header->kind == KIND_MAPPED) {
        const uint32_t index = little_endian(source, bytes_of(header->depth));
        if (index - header->map_first >= header->map_length) {
            return FAIL_IMAGE(error, "bad TGA: colour %u is not in the map", index);
        }
        source = file->bytes + header->map_offset + (index - header->map_first) * color_bytes;
    }
    for (int c = channel_count(header) - 1; c >= 0; c--) {
        target[c] = header->kind == KIND_GREY ? source[c]
                    : color_bytes == 2 ? masked_sample(little_endian(source, 2), narrow_masks[c])
                                       : source[wide_order[c]];
    }
    return true;
}

bool tga_decode(const EncodedImage *file, Image *image, Error *error)
{
    const TgaHeader header = parse_header(file->bytes);
    if (!image_allocate(image, header.width, header.height, channel_count(&header), SAMPLE_UINT8,
                        error)) {
        return false;
    }
    const size_t step = bytes_of(header.depth), total = (size_t)header.width * header.height;
    size_t at = header.pixel_offset;
    for (size_t done = 0; done < total;) {
        if (at >= file->size) {
            return FAIL_CUT_OFF(error);
        }
        const unsigned packet = header.has_runs ? file->bytes[at++] : 0;
        const bool repeats = packet & 0x80;
        const size_t count = MIN((packet & 0x7f) + 1, total - done);
        const size_t size = repeats ? step : count * step;
        if (size > file->size - at) {
            return FAIL_CUT_OFF(error);
        }
        for (size_t i = 0; i < count; i++, done++) {
            const size_t x = done % header.width, y = done / header.width;
            uint8_t *target = image_pixel(image, header.from_right ? header.width - 1 - x : x,
                                          header.from_top ? y : header.height - 1 - y);
            if (!convert_pixel(file, &header, file->bytes + at + (repeats ? 0 : i * step), target,
                               error)) {
                return false;
            }
        }
        at += size;
    }
    if (!header.has_alpha_bits) {
        image_ignore_empty_alpha(image);
    }
    return true;
}

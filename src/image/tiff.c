/* TIFF through libtiff. Grey and RGB keep their depth; other colour models become 8-bit RGBA.
 * Rows are taken as they are stored, whatever the orientation tag says, as Cycles takes them. */
#include "image/codec.h"

#include <half.h>
#include <stdio.h>
#include <string.h>
#include <tiffio.h>

typedef struct TiffStream {
    const EncodedImage *file;
    uint64_t position;
    char message[256]; /* libtiff's first. */
} TiffStream;

typedef struct TiffLayout {
    uint32_t width, height;
    uint16_t bits, format, samples, photometric, planar, orientation;
    uint32_t block_width, block_height; /* Of a tile or a strip. */
} TiffLayout;

static tmsize_t read_bytes(thandle_t handle, void *target, tmsize_t wanted)
{
    TiffStream *stream = handle;
    if (stream->position >= stream->file->size) {
        return 0;
    }
    const size_t size = MIN((size_t)wanted, stream->file->size - stream->position);
    memcpy(target, stream->file->bytes + stream->position, size);
    stream->position += size;
    return (tmsize_t)size;
}

static toff_t query_size(thandle_t handle)
{
    return ((const TiffStream *)handle)->file->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int origin)
{
    TiffStream *stream = handle;
    stream->position = offset + (origin == SEEK_CUR   ? stream->position
                                 : origin == SEEK_END ? query_size(handle)
                                                      : 0);
    return stream->position;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* Without a stream, drops the message. Returning one keeps libtiff from printing it. */
static int keep_message(TIFF *tiff, void *user, const char *module, const char *format,
                        va_list arguments)
{
    (void)tiff;
    (void)module;
    TiffStream *stream = user;
    if (stream && !stream->message[0]) {
        vsnprintf(stream->message, sizeof stream->message, format, arguments);
    }
    return 1;
}

static bool fail_tiff(const TiffStream *stream, Error *error)
{
    return FAIL_IMAGE(error, "the TIFF file is damaged or cut off: %s", stream->message);
}

static TiffLayout read_layout(TIFF *tiff)
{
    TiffLayout layout = {.photometric = PHOTOMETRIC_MINISBLACK};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &layout.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &layout.height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &layout.photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &layout.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &layout.format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &layout.samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &layout.planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ORIENTATION, &layout.orientation);
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &layout.block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &layout.block_height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &layout.block_height);
        layout.block_width = layout.width;
        layout.block_height = MIN(layout.block_height, layout.height);
    }
    return layout;
}

static bool is_direct(const TiffLayout *layout)
{
    const int bits = layout->bits;
    const bool is_whole = layout->format == SAMPLEFORMAT_UINT || layout->format == SAMPLEFORMAT_INT;
    return (is_whole ? bits == 8 || bits == 16 || bits == 32
                     : layout->format == SAMPLEFORMAT_IEEEFP &&
                           (bits == 16 || bits == 32 || bits == 64)) &&
           (layout->photometric == PHOTOMETRIC_MINISBLACK ||
            (layout->photometric == PHOTOMETRIC_RGB && layout->samples >= 3));
}

static bool keeps_its_type(const TiffLayout *layout)
{
    return layout->format == SAMPLEFORMAT_UINT
               ? layout->bits <= 16
               : layout->format == SAMPLEFORMAT_IEEEFP && layout->bits == 32;
}

/* The largest value of an integer type becomes 1. */
static float sample_as_float(const TiffLayout *layout, const void *sample)
{
    if (layout->format == SAMPLEFORMAT_IEEEFP) {
        return layout->bits == 16 ? imath_half_to_float(*(const uint16_t *)sample)
                                  : (float)*(const double *)sample;
    }
    if (layout->format == SAMPLEFORMAT_UINT) {
        return (float)(*(const uint32_t *)sample / (double)UINT32_MAX);
    }
    return layout->bits == 8    ? (float)*(const int8_t *)sample / INT8_MAX
           : layout->bits == 16 ? (float)*(const int16_t *)sample / INT16_MAX
                                : (float)(*(const int32_t *)sample / (double)INT32_MAX);
}

/* Copies the tile or strip at (left, top), which holds one plane or all channels. */
static void place_block(const TiffLayout *layout, const uint8_t *block, uint32_t left, uint32_t top,
                        size_t plane, Image *image)
{
    const bool is_separate = layout->planar == PLANARCONFIG_SEPARATE;
    const size_t size = layout->bits / 8U, step = size * (is_separate ? 1 : layout->samples);
    const size_t kept = is_separate ? 1 : (size_t)image->channels;
    for (size_t y = top; y < MIN(top + layout->block_height, image->height); y++) {
        for (size_t x = left; x < MIN(left + layout->block_width, image->width); x++) {
            const uint8_t *source = block + ((y - top) * layout->block_width + x - left) * step;
            uint8_t *target = image_pixel(image, x, y);
            if (keeps_its_type(layout)) {
                memcpy(target + plane * size, source, kept * size);
                continue;
            }
            for (size_t c = 0; c < kept; c++) {
                ((float *)target)[plane + c] = sample_as_float(layout, source + c * size);
            }
        }
    }
}

static bool read_blocks(TIFF *tiff, const TiffLayout *layout, Image *image, Error *error)
{
    const bool is_separate = layout->planar == PLANARCONFIG_SEPARATE;
    const size_t step = (size_t)(layout->bits / 8) * (is_separate ? 1 : layout->samples);
    if (!image_check_size(layout->block_width, layout->block_height, step, error)) {
        return false;
    }
    const tmsize_t size = (tmsize_t)(step * layout->block_width * layout->block_height);
    uint8_t *block = NEW(uint8_t, (size_t)size, error);
    bool ok = block != NULL;
    for (int plane = 0; plane < (is_separate ? image->channels : 1); plane++) {
        for (uint32_t y = 0; ok && y < image->height; y += layout->block_height) {
            for (uint32_t x = 0; ok && x < image->width; x += layout->block_width) {
                const tmsize_t got =
                    TIFFIsTiled(tiff)
                        ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), block,
                                              size)
                        : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), block, size);
                ok = got > 0 || fail_tiff(TIFFClientdata(tiff), error);
                if (ok) {
                    place_block(layout, block, x, y, plane, image);
                }
            }
        }
    }
    memory_free(block);
    return ok;
}

static bool read_direct(TIFF *tiff, const TiffLayout *layout, Image *image, Error *error)
{
    const int colors = layout->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    const SampleType type = !keeps_its_type(layout) || layout->bits == 32 ? SAMPLE_FLOAT
                            : layout->bits == 16                          ? SAMPLE_UINT16
                                                                          : SAMPLE_UINT8;
    if (!image_allocate(image, layout->width, layout->height, MIN(layout->samples, colors + 1),
                        type, error)) {
        return false;
    }
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    image->premultiplied = extra_count && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    return read_blocks(tiff, layout, image, error);
}

static bool read_converted(TIFF *tiff, const TiffLayout *layout, Image *image, Error *error)
{
    char reason[1024];
    if (!TIFFRGBAImageOK(tiff, reason)) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "this form of TIFF is not supported: %s",
                    reason);
    }
    if (!image_allocate(image, layout->width, layout->height, 4, SAMPLE_UINT8, error)) {
        return false;
    }
    image->premultiplied = true;
    return TIFFReadRGBAImageOriented(tiff, image->width, image->height, image->pixels,
                                     layout->orientation, true) ||
           fail_tiff(TIFFClientdata(tiff), error);
}

bool tiff_decode(const EncodedImage *file, Image *image, Error *error)
{
    TiffStream stream = {.file = file};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        return FAIL_MEMORY(error);
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_message, &stream);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_message, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)IMAGE_MAX_BYTES);
    /* The file is opened for reading, so the write callback is never used. */
    TIFF *tiff = TIFFClientOpenExt("TIFF", "rm", &stream, read_bytes, read_bytes, seek,
                                   close_nothing, query_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!tiff) {
        return fail_tiff(&stream, error);
    }
    const TiffLayout layout = read_layout(tiff);
    const bool ok =
        (is_direct(&layout) ? read_direct : read_converted)(tiff, &layout, image, error);
    TIFFClose(tiff);
    return ok;
}

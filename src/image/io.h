/* Image files. Readers find the format by content, and keep each file's own sample type. */
#ifndef CLEAVE_IMAGE_IO_H
#define CLEAVE_IMAGE_IO_H

#include "base/error.h"
#include "base/image.h"

/* Larger images are refused before any of their pixels are decoded. */
#define IMAGE_MAX_SIDE 65536U
#define IMAGE_MAX_BYTES (UINT64_C(16) << 30)

/* An encoded picture. */
typedef struct ImageSource {
    const char *name;     /* The file's path; with `bytes`, it is only for messages. */
    const uint8_t *bytes; /* NULL for a file. */
    size_t size;
} ImageSource;

/* A file that cannot be opened gives CLEAVE_ERROR_FILE, and a damaged one CLEAVE_ERROR_INPUT. One
 * that is too large, or needs another library, gives CLEAVE_ERROR_UNSUPPORTED. Any thread may call
 * these three. */
bool image_read(const ImageSource *source, Image *image, Error *error);

/* Everything but the pixels. */
bool image_read_header(const ImageSource *source, Image *header, Error *error);

/* `target` is the header, with room for the pixels. */
bool image_read_into(const ImageSource *source, const Image *target, Error *error);

/* Display-referred sRGB with straight alpha. PNG takes 8 or 16 bits; JPEG takes 8, drops alpha. */
bool image_write_png(const char *path, const Image *image, Error *error);
bool image_write_jpeg(const char *path, const Image *image, int quality, Error *error);

/* The file has the size of the canvas, but writing it takes memory only for the image and a row. */
typedef struct PaddedImage {
    Image image;
    Canvas canvas;
    const void *blank; /* One pixel, for all that lie outside the image. */
} PaddedImage;

bool image_write_padded_png(const char *path, const PaddedImage *padded, Error *error);
bool image_write_padded_jpeg(const char *path, const PaddedImage *padded, int quality,
                             Error *error);

typedef struct ExrChannel {
    const char *name;
    const float *values; /* Rows from the top. */
    size_t stride;       /* Floats from one pixel to the next. */
    bool half;
} ExrChannel;

typedef struct ExrAttribute {
    const char *name;
    const char *text;
} ExrAttribute;

typedef struct ExrImage {
    uint32_t width, height;
    const ExrChannel *channels; /* In any order. */
    size_t channel_count;
    const ExrAttribute *attributes; /* String attributes of the header. */
    size_t attribute_count;
    Canvas canvas; /* The display window. To write, its size may be left at zero. */
} ExrImage;

/* One part, scanlines, ZIP. The rest of a canvas is filled with zeros, as every reader understands,
 * unless it is too large for readers to hold: then the image is the data window. */
bool image_write_exr(const char *path, const ExrImage *exr, Error *error);

/* Reads every channel, in the order of their names, and every string attribute of the first part.
 * The caller owns the result and gives it to exr_image_release; a failure leaves it empty. */
bool image_read_exr_channels(const char *path, ExrImage *exr, Error *error);
void exr_image_release(ExrImage *exr);

#endif

/* PNG through libpng. Gamma and colour profiles are left alone: the scene names a colour space. */
#include "image/codec.h"

#include <png.h>
#include <string.h>

static void raise_error(png_structp png, png_const_charp message)
{
    error_set(png_get_error_ptr(png), CLEAVE_ERROR_INPUT, "bad PNG: %s", message);
    png_longjmp(png, 1);
}

/* libpng warns only of metadata, which is not used. */
static void drop_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void take_bytes(png_structp png, png_bytep target, size_t size)
{
    EncodedImage *rest = png_get_io_ptr(png);
    if (size > rest->size) {
        png_error(png, "the file is cut off");
    }
    memcpy(target, rest->bytes, size);
    rest->bytes += size;
    rest->size -= size;
}

static bool read_pixels(png_structp png, png_infop info, DecodeGoal goal, Image *image,
                        Error *error)
{
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_read_info(png, info);
    png_set_expand(png);
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    const uint32_t width = png_get_image_width(png, info);
    const uint32_t height = png_get_image_height(png, info);
    /* libpng allocates its rows in the next step. */
    if (!image_check_size(width, height, 1, error)) {
        return false;
    }
    png_read_update_info(png, info);
    const SampleType type = png_get_bit_depth(png, info) == 16 ? SAMPLE_UINT16 : SAMPLE_UINT8;
    if (!image_prepare(image, goal, width, height, png_get_channels(png, info), type, error)) {
        return false;
    }
    for (int pass = 0; goal != DECODE_HEADER && pass < passes; pass++) {
        for (uint32_t y = 0; y < height; y++) {
            png_read_row(png, image_pixel(image, 0, y), NULL);
        }
    }
    return true;
}

bool png_decode(const EncodedImage *file, Image *image, Error *error)
{
    EncodedImage rest = *file;
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, error, raise_error, drop_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (info) {
        png_set_read_fn(png, &rest, take_bytes);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    const bool ok = info ? read_pixels(png, info, file->goal, image, error) : FAIL_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

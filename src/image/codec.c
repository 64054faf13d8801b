/* Allocates the images that decoders fill, within the limits on their size. */
#include "image/codec.h"

#include <inttypes.h>

bool image_check_size(int64_t width, int64_t height, size_t pixel_bytes, Error *error)
{
    if (width < 1 || height < 1 || width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                    "the picture is %" PRId64 " x %" PRId64 " pixels; a side must be 1 to %u",
                    width, height, IMAGE_MAX_SIDE);
    }
    if (pixel_bytes > IMAGE_MAX_BYTES / (uint64_t)(width * height)) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                    "%" PRId64 " x %" PRId64 " pixels decode to more than the limit of %d GiB",
                    width, height, (int)(IMAGE_MAX_BYTES >> 30));
    }
    return true;
}

bool image_prepare(Image *image, DecodeGoal goal, int64_t width, int64_t height, int channels,
                   SampleType type, Error *error)
{
    if (goal == DECODE_INTO) {
        return (image->width == width && image->height == height && image->channels == channels &&
                image->type == type) ||
               FAIL_IMAGE(error, "the file changed while it was being read");
    }
    *image = (Image){(uint32_t)width, (uint32_t)height, channels, type, false, NULL, 0};
    if (!image_check_size(width, height, image_pixel_bytes(image), error)) {
        return false;
    }
    if (goal == DECODE_NEW) {
        image->pixels = memory_new((size_t)(width * height), image_pixel_bytes(image), error);
    }
    return goal == DECODE_HEADER || image->pixels;
}

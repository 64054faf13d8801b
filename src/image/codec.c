/* Allocates the images that decoders fill, within the limits on their size. */
#include "image/codec.h"

#include <inttypes.h>

bool image_check_size(int64_t width, int64_t height, size_t pixel_bytes, Error *error)
{
    if (width < 1 || height < 1 || width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE) {
        return FAIL_IMAGE(error,
                          "the picture is %" PRId64 " x %" PRId64 " pixels; a side must be 1 to %u",
                          width, height, IMAGE_MAX_SIDE);
    }
    if (pixel_bytes > IMAGE_MAX_BYTES / (uint64_t)(width * height)) {
        return FAIL_IMAGE(
            error, "%" PRId64 " x %" PRId64 " pixels decode to more than the limit of %d GiB",
            width, height, (int)(IMAGE_MAX_BYTES >> 30));
    }
    return true;
}

bool image_allocate(Image *image, int64_t width, int64_t height, int channels, SampleType type,
                    Error *error)
{
    *image = (Image){(uint32_t)width, (uint32_t)height, channels, type, false, NULL};
    if (!image_check_size(width, height, image_pixel_bytes(image), error)) {
        return false;
    }
    image->pixels = memory_new((size_t)(width * height), image_pixel_bytes(image), error);
    return image->pixels != NULL;
}

void image_ignore_empty_alpha(Image *image)
{
    uint8_t *samples = image->pixels;
    const size_t count = image->channels == 4 ? (size_t)image->width * image->height : 0;
    for (size_t i = 0; i < count; i++) {
        if (samples[4 * i + 3]) {
            return;
        }
    }
    for (size_t i = 0; i < count; i++) {
        samples[4 * i + 3] = UINT8_MAX;
    }
}

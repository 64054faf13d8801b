/* WebP through libwebp. */
#include "image/codec.h"

#include <webp/decode.h>

bool webp_decode(const EncodedImage *file, Image *image, Error *error)
{
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file->bytes, file->size, &features) != VP8_STATUS_OK) {
        return FAIL_IMAGE(error, "the WebP header is damaged or cut off");
    }
    if (features.has_animation) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "animated WebP is not supported");
    }
    if (!image_prepare(image, file->goal, features.width, features.height,
                       features.has_alpha ? 4 : 3, SAMPLE_UINT8, error)) {
        return false;
    }
    const int row_bytes = (int)image_row_bytes(image);
    return file->goal == DECODE_HEADER ||
           (features.has_alpha ? WebPDecodeRGBAInto
                               : WebPDecodeRGBInto)(file->bytes, file->size, image->pixels,
                                                    (size_t)row_bytes * image->height, row_bytes) ||
           FAIL_IMAGE(error, "the WebP file is damaged or cut off");
}

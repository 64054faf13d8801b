/* Reads an image file with the decoder that its first bytes call for. */
#include "base/file.h"
#include "image/codec.h"

#include <string.h>

typedef bool (*ImageDecoder)(const EncodedImage *file, Image *image, Error *error);

static const struct {
    const char *signature;
    size_t offset, length;
    ImageDecoder decode;
} formats[] = {
    {"\x89PNG", 0, 4, png_decode},     {"\xff\xd8\xff", 0, 3, jpeg_decode},
    {EXR_SIGNATURE, 0, 4, exr_decode}, {"#?", 0, 2, hdr_decode},
    {"II*\0", 0, 4, tiff_decode},      {"MM\0*", 0, 4, tiff_decode},
    {"II+\0", 0, 4, tiff_decode},      {"MM\0+", 0, 4, tiff_decode},
    {"WEBPVP8", 8, 7, webp_decode},    {"BM", 0, 2, bmp_decode},
};

static bool decode_by_content(const EncodedImage *file, Image *image, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (file->size >= formats[i].offset + formats[i].length &&
            memcmp(file->bytes + formats[i].offset, formats[i].signature, formats[i].length) == 0) {
            return formats[i].decode(file, image, error);
        }
    }
    if (tga_is_plausible(file)) {
        return tga_decode(file, image, error);
    }
    return FAIL_IMAGE(error, "not a PNG, JPEG, OpenEXR, Radiance HDR, TIFF, WebP, BMP or TGA file");
}

bool image_decode(const char *name, const uint8_t *bytes, size_t size, Image *image, Error *error)
{
    *image = (Image){0};
    if (decode_by_content(&(EncodedImage){bytes, size}, image, error)) {
        return true;
    }
    memory_free(image->pixels);
    *image = (Image){0};
    error_prefix(error, "%s: ", name);
    return false;
}

bool image_read(const char *path, Image *image, Error *error)
{
    *image = (Image){0};
    ByteArray contents = {0};
    const bool ok = file_read(path, &contents, error) &&
                    image_decode(path, contents.items, contents.count, image, error);
    ARRAY_FREE(&contents);
    return ok;
}

/* Finds a picture's format from its first bytes, and keeps pictures within the limits. */
#include "base/file.h"
#include "formats/image/codec.h"

#include <inttypes.h>
#include <string.h>

typedef bool (*Decoder)(const Encoded *file, Image *image, Error *error);

static const struct {
    const char *signature;
    size_t offset, length;
    Decoder decode;
} formats[] = {
    {"\x89PNG", 0, 4, png_decode},     {"\xff\xd8\xff", 0, 3, jpeg_decode},
    {EXR_SIGNATURE, 0, 4, exr_decode}, {"#?", 0, 2, hdr_decode},
    {"II*\0", 0, 4, tiff_decode},      {"MM\0*", 0, 4, tiff_decode},
    {"II+\0", 0, 4, tiff_decode},      {"MM\0+", 0, 4, tiff_decode},
    {"WEBPVP8", 8, 7, webp_decode},    {"BM", 0, 2, bmp_decode},
};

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

static bool decode_by_content(const Encoded *file, Image *image, Error *error)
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

static bool decode(const char *name, const Encoded *file, Image *image, Error *error)
{
    *image = (Image){0};
    if (decode_by_content(file, image, error)) {
        return true;
    }
    memory_free(image->pixels);
    *image = (Image){0};
    error_prefix(error, "%s: ", name);
    return false;
}

bool image_decode(const char *name, const uint8_t *bytes, size_t size, Image *image, Error *error)
{
    return decode(name, &(Encoded){bytes, size, NULL}, image, error);
}

bool image_read(const char *path, Image *image, Error *error)
{
    *image = (Image){0};
    ByteArray contents = {0};
    const bool ok = file_read(path, &contents, error) &&
                    decode(path, &(Encoded){contents.items, contents.count, path}, image, error);
    ARRAY_FREE(&contents);
    return ok;
}

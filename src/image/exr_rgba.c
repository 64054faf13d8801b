/* OpenEXR's older C interface, which decodes every compression but only to half-precision RGBA. */
#include "image/codec.h"

#include <ImfCRgbaFile.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BAND_ROWS = 256 }; /* DWAB's chunk. */

static bool fail_decoding(Error *error)
{
    return FAIL_IMAGE(error, "the OpenEXR file is damaged or cut off: %s", ImfErrorMessage());
}

static void convert_band(const ImfRgba *band, size_t count, int channels, float *target)
{
    for (size_t i = 0; i < count; i++) {
        const ImfHalf halves[4] = {band[i].r, band[i].g, band[i].b, band[i].a};
        ImfHalfToFloatArray(channels, halves, target + i * (size_t)channels);
    }
}

static bool read_pixels(ImfInputFile *input, Image *image, Error *error)
{
    int left, top, right, bottom;
    ImfHeaderDataWindow(ImfInputHeader(input), &left, &top, &right, &bottom);
    const int present = ImfInputChannels(input);
    if (!(present & (IMF_WRITE_RGB | IMF_WRITE_Y))) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                    "a DWA-compressed OpenEXR file needs channels named R, G and B, or Y");
    }
    if (!image_allocate(image, (int64_t)right - left + 1, (int64_t)bottom - top + 1,
                        present & IMF_WRITE_A ? 4 : 3, SAMPLE_FLOAT, error)) {
        return false;
    }
    ImfRgba *band = NEW(ImfRgba, (size_t)image->width * BAND_ROWS, error);
    bool ok = band != NULL;
    for (uint32_t y = 0; ok && y < image->height; y += BAND_ROWS) {
        const int first = top + (int)y, rows = (int)MIN(BAND_ROWS, image->height - y);
        /* The library wants the address that pixel (0, 0) would have, which may be outside. */
        const int64_t before = (int64_t)first * image->width + left;
        const uintptr_t origin = (uintptr_t)band - (uintptr_t)before * sizeof *band;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        ok = (ImfInputSetFrameBuffer(input, (ImfRgba *)origin, 1, image->width) &&
              ImfInputReadPixels(input, first, first + rows - 1)) ||
             fail_decoding(error);
        convert_band(band, (size_t)rows * image->width, image->channels,
                     (float *)image_pixel(image, 0, y));
    }
    memory_free(band);
    return ok;
}

static bool read_named(const char *path, Image *image, Error *error)
{
    ImfInputFile *input = ImfOpenInputFile(path);
    if (!input) {
        return fail_decoding(error);
    }
    const bool ok = read_pixels(input, image, error);
    ImfCloseInputFile(input);
    return ok;
}

bool exr_decode_rgba(const EncodedImage *file, Image *image, Error *error)
{
    if (file->path) {
        return read_named(file->path, image, error);
    }
    /* This interface opens files only by name. */
    const char *folder = getenv("TMPDIR");
    char *path = string_format(error, "%s/cleave-XXXXXX", folder && *folder ? folder : "/tmp");
    if (!path) {
        return false;
    }
    const int descriptor = mkstemp(path);
    const bool copied =
        descriptor >= 0 && write(descriptor, file->bytes, file->size) == (ssize_t)file->size;
    const bool ok = copied ? read_named(path, image, error)
                           : FAIL(error, CLEAVE_ERROR_FILE, "cannot write a copy to %s", path);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(path);
    }
    memory_free(path);
    return ok;
}

/* Every other format, through OpenImageIO. It takes long to load, and so waits behind a bridge. */
#include "base/bridge.h"
#include "image/codec.h"
#include "image/oiio_bridge.h"

static bool fail_bridge(const OiioFile *file, Error *error)
{
    if (file->status == CLEAVE_ERROR_UNSUPPORTED) {
        return FAIL(error, file->status,
                    "cannot decode it as %s: %s; save it as PNG or OpenEXR instead", file->format,
                    file->problem);
    }
    return FAIL(error, file->status, "the %s file is damaged or cut off: %s", file->format,
                file->problem);
}

bool oiio_decode(const char *format, const ImageSource *source, DecodeGoal goal, Image *image,
                 Error *error)
{
    const OiioBridge *bridge = bridge_open("openimageio", "OpenImageIO", error);
    if (!bridge) {
        return false;
    }
    OiioFile file = {
        .format = format, .path = source->name, .bytes = source->bytes, .size = source->size};
    Image header = {0};
    const bool ok =
        (bridge->open(&file, &header) || fail_bridge(&file, error)) &&
        image_prepare(image, goal, header.width, header.height, header.channels, header.type,
                      error) &&
        (goal == DECODE_HEADER || bridge->decode(&file, image) || fail_bridge(&file, error));
    image->premultiplied = header.premultiplied;
    bridge->close(&file);
    return ok;
}

/* Reads an image file with the decoder that its first bytes call for. */
#include "base/file.h"
#include "image/codec.h"

#include <string.h>

/* Nearly every header lies within this many bytes. */
enum { HEADER_BYTES = 64 << 10 };

typedef struct ImageFormat {
    const char *signature;
    size_t offset, length;
    bool (*decode)(const EncodedImage *file, Image *image, Error *error);
    const char *oiio_name; /* If it has no `decode`. */
} ImageFormat;

#define QUICK(signature, offset, decode)                       \
    {                                                          \
        signature, offset, sizeof(signature) - 1, decode, NULL \
    }
#define OIIO(signature, offset, name)                        \
    {                                                        \
        signature, offset, sizeof(signature) - 1, NULL, name \
    }

/* Only the named reader of OpenImageIO ever sees a file: some of its others print. */
static const ImageFormat formats[] = {
    QUICK("\x89PNG", 0, png_decode),
    QUICK("\xff\xd8\xff", 0, jpeg_decode),
    QUICK(EXR_SIGNATURE, 0, exr_decode),
    QUICK("#?", 0, hdr_decode),
    QUICK("WEBPVP8", 8, webp_decode),
    OIIO("II*\0", 0, "tiff"),
    OIIO("MM\0*", 0, "tiff"),
    OIIO("II+\0", 0, "tiff"),
    OIIO("MM\0+", 0, "tiff"),
    OIIO("BM", 0, "bmp"),
    OIIO("DDS ", 0, "dds"),
    OIIO("jP  \r\n", 4, "jpeg2000"),
    OIIO("\xff\x4f\xff\x51", 0, "jpeg2000"),
    OIIO("\x80\x2a\x5f\xd7", 0, "cineon"),
    OIIO("\xd7\x5f\x2a\x80", 0, "cineon"),
    OIIO("SDPX", 0, "dpx"),
    OIIO("XPDS", 0, "dpx"),
    OIIO("\x01\xda", 0, "sgi"),
    OIIO("8BPS", 0, "psd"),
    OIIO("GIF8", 0, "gif"),
    OIIO("ftypavi", 4, "heif"),
    OIIO("ftyphei", 4, "heif"),
    OIIO("ftypmif", 4, "heif"),
    OIIO("JXL \r\n", 4, "jpegxl"),
    OIIO("\xff\x0a", 0, "jpegxl"),
    OIIO("FOR4", 0, "iff"),
    OIIO("P1", 0, "pnm"),
    OIIO("P2", 0, "pnm"),
    OIIO("P3", 0, "pnm"),
    OIIO("P4", 0, "pnm"),
    OIIO("P5", 0, "pnm"),
    OIIO("P6", 0, "pnm"),
    OIIO("PF", 0, "pnm"),
    OIIO("Pf", 0, "pnm"),
    /* TGA has no signature. These bytes say whether it has a palette, and its kind. */
    OIIO("\1\1", 1, "targa"),
    OIIO("\1\11", 1, "targa"),
    OIIO("\0\2", 1, "targa"),
    OIIO("\1\2", 1, "targa"),
    OIIO("\0\12", 1, "targa"),
    OIIO("\1\12", 1, "targa"),
    OIIO("\0\3", 1, "targa"),
    OIIO("\0\13", 1, "targa"),
};

static const ImageFormat *find_format(const EncodedImage *file, Error *error)
{
    for (const ImageFormat *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (file->size >= format->offset + format->length &&
            memcmp(file->bytes + format->offset, format->signature, format->length) == 0) {
            return format;
        }
    }
    error_set(error, CLEAVE_ERROR_INPUT,
              "not a PNG, JPEG, OpenEXR, Radiance HDR, WebP, TIFF, TGA, BMP, DDS, JPEG 2000, "
              "Cineon, DPX, Iris, PSD, GIF, AVIF, JPEG XL, IFF or PNM file");
    return NULL;
}

/* `file` holds all of the source, or else its start. */
static bool decode(const ImageSource *source, const EncodedImage *file, Image *image, Error *error)
{
    const ImageFormat *format = find_format(file, error);
    const bool ok = format && (format->decode ? format->decode(file, image, error)
                                              : oiio_decode(format->oiio_name, source, file->goal,
                                                            image, error));
    if (!ok) {
        error_prefix(error, "%s: ", source->name);
    }
    return ok;
}

static bool decode_file(const ImageSource *source, DecodeGoal goal, Image *image, Error *error)
{
    ByteArray contents = {0};
    bool ok = file_read_part(source->name, 0, HEADER_BYTES, &contents, error);
    EncodedImage file = {contents.items, contents.count, goal};
    const ImageFormat *format = ok ? find_format(&file, NULL) : NULL;
    if (format && format->decode && contents.count == HEADER_BYTES &&
        !(goal == DECODE_HEADER && format->decode(&file, image, NULL))) {
        ARRAY_FREE(&contents);
        ok = file_read(source->name, &contents, error);
        file = (EncodedImage){contents.items, contents.count, goal};
    }
    ok = ok && decode(source, &file, image, error);
    ARRAY_FREE(&contents);
    return ok;
}

static bool decode_source(const ImageSource *source, DecodeGoal goal, Image *image, Error *error)
{
    return source->bytes
               ? decode(source, &(EncodedImage){source->bytes, source->size, goal}, image, error)
               : decode_file(source, goal, image, error);
}

bool image_read_header(const ImageSource *source, Image *header, Error *error)
{
    *header = (Image){0};
    return decode_source(source, DECODE_HEADER, header, error);
}

bool image_read_into(const ImageSource *source, const Image *target, Error *error)
{
    Image image = *target;
    return decode_source(source, DECODE_INTO, &image, error);
}

bool image_read(const ImageSource *source, Image *image, Error *error)
{
    *image = (Image){0};
    if (decode_source(source, DECODE_NEW, image, error)) {
        return true;
    }
    memory_free(image->pixels);
    *image = (Image){0};
    return false;
}

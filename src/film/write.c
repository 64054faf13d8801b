/* Writes a picture as OpenEXR, PNG or JPEG. */
#include "base/file.h"
#include "film/display.h"
#include "image/io.h"

#include <string.h>

typedef enum OutputFormat { FORMAT_EXR, FORMAT_PNG, FORMAT_JPEG } OutputFormat;

typedef ARRAY(ExrChannel) ChannelArray;

static bool find_format(const char *path, OutputFormat *format, Error *error)
{
    static const struct {
        const char *extension;
        OutputFormat format;
    } formats[] = {
        {".exr", FORMAT_EXR}, {".png", FORMAT_PNG}, {".jpg", FORMAT_JPEG}, {".jpeg", FORMAT_JPEG}};
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; extension && i < COUNT_OF(formats); i++) {
        if (pass_names_match(extension, formats[i].extension)) {
            *format = formats[i].format;
            return true;
        }
    }
    return FAIL(error, CLEAVE_ERROR_ARGUMENT,
                "%s: unknown kind of picture; the name must end in .exr, .png, .jpg or .jpeg",
                path ? path : "");
}

/* The combined picture takes the plain names, which is where every reader looks first. */
static bool list_channels(const Picture *picture, bool half, ChannelArray *channels, Error *error)
{
    for (size_t i = 0; i < picture->layers.count; i++) {
        const Layer *layer = &picture->layers.items[i];
        for (size_t c = 0; c < layer->pass.channel_count; c++) {
            char *name = i ? string_format(error, "%s.%c", layer->name, layer->channels[c])
                           : string_format(error, "%c", layer->channels[c]);
            const ExrChannel channel = {.name = name,
                                        .values = layer->values + c,
                                        .stride = layer->pass.channel_count,
                                        .half = half && layer->kind == LAYER_COLOR};
            if (!name || !ARRAY_PUSH(channels, channel, error)) {
                memory_free(name);
                return false;
            }
        }
    }
    return true;
}

static bool write_exr(const Picture *picture, const char *path, bool half, Error *error)
{
    ChannelArray channels = {0};
    ExrAttribute *attributes = NEW(ExrAttribute, picture->attributes.count, error);
    bool ok = attributes && list_channels(picture, half, &channels, error);
    if (ok) {
        for (size_t i = 0; i < picture->attributes.count; i++) {
            attributes[i] = (ExrAttribute){picture->attributes.items[i].name,
                                           picture->attributes.items[i].text};
        }
        const ExrImage file = {.width = picture->width,
                               .height = picture->height,
                               .channels = channels.items,
                               .channel_count = channels.count,
                               .attributes = attributes,
                               .attribute_count = picture->attributes.count,
                               .canvas = picture->canvas};
        ok = image_write_exr(path, &file, error);
    }
    for (size_t i = 0; i < channels.count; i++) {
        memory_free((char *)channels.items[i].name);
    }
    ARRAY_FREE(&channels);
    memory_free(attributes);
    return ok;
}

static bool write_display(const Picture *picture, const char *path, OutputFormat format,
                          const cleave_output_options *options, Error *error)
{
    const bool is_deep = format == FORMAT_PNG && options->png_bits == 16;
    Image image = {.width = picture->width,
                   .height = picture->height,
                   .channels = format == FORMAT_PNG ? 4 : 3,
                   .type = is_deep ? SAMPLE_UINT16 : SAMPLE_UINT8};
    image.pixels = memory_new((size_t)image.width * image.height * (size_t)image.channels,
                              is_deep ? sizeof(uint16_t) : sizeof(uint8_t), error);
    uint16_t blank[4];
    const PaddedImage padded = {image, picture->canvas, blank};
    const bool ok = image.pixels && display_fill(picture, options, &image, blank, error) &&
                    (format == FORMAT_PNG
                         ? image_write_padded_png(path, &padded, error)
                         : image_write_padded_jpeg(path, &padded, options->jpeg_quality, error));
    memory_free(image.pixels);
    return ok;
}

bool cleave_picture_write(const cleave_picture *picture, const char *path,
                          const cleave_output_options *options, cleave_error *error)
{
    if (!picture) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "there is no picture to write");
    }
    OutputFormat format;
    cleave_output_options checked;
    if (!find_format(path, &format, error) || !output_options_read(options, &checked, error)) {
        return false;
    }
    return format == FORMAT_EXR ? write_exr(picture, path, checked.half, error)
                                : write_display(picture, path, format, &checked, error);
}

bool cleave_picture_check_path(const char *path, cleave_error *error)
{
    OutputFormat format;
    return find_format(path, &format, error) && file_check_writable(path, error);
}

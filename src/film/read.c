/* Reads back the layers of an EXR file that write.c made. */
#include "film/cryptomatte.h"
#include "film/picture.h"
#include "film/shadow_catcher.h"
#include "image/io.h"

#include <stdio.h>
#include <string.h>

/* Every layer's letters come in this order, whereas a file sorts its channels by name. */
static const char letter_order[] = "RGBrgbXYZUVWAa";

/* NULL when the file has no such channel. The combined picture's `layer` is empty. */
static const ExrChannel *find_channel(const ExrImage *file, const char *layer, char letter)
{
    const size_t length = strlen(layer);
    const char ending[] = {'.', letter, 0};
    for (size_t i = 0; i < file->channel_count; i++) {
        const char *name = file->channels[i].name;
        if (strncmp(name, layer, length) == 0 && strcmp(name + length, ending + !length) == 0) {
            return &file->channels[i];
        }
    }
    return NULL;
}

static LayerKind kind_of(const char *name, const char *letters)
{
    const PassType *type = pass_type_by_name(name);
    if (type) {
        return layer_kind(type->rule);
    }
    if (cryptomatte_is_layer(name, letters)) {
        return LAYER_CRYPTOMATTE;
    }
    if (catcher_is_layer(name, letters)) {
        return LAYER_INTERNAL;
    }
    return letters[0] == 'R' ? LAYER_COLOR : LAYER_DATA;
}

static bool read_layer(const ExrImage *file, const char *prefix, Picture *picture, Error *error)
{
    const ExrChannel *channels[sizeof letter_order];
    char letters[sizeof letter_order] = "";
    size_t count = 0;
    for (const char *letter = letter_order; *letter; letter++) {
        if ((channels[count] = find_channel(file, prefix, *letter))) {
            letters[count++] = *letter;
        }
    }
    const char *name = *prefix ? prefix : pass_type(0)->name;
    const PassType *type = pass_type_by_name(name);
    if (!count || (type && strcmp(type->channels, letters) != 0)) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "the pass \"%s\" has the wrong channels", name);
    }
    const Layer *layer = picture_add_layer(picture, name, letters, kind_of(name, letters), error);
    for (size_t i = 0; layer && i < (size_t)file->width * file->height; i++) {
        for (size_t c = 0; c < count; c++) {
            layer->values[i * count + c] = channels[c]->values[i * channels[c]->stride];
        }
    }
    return layer;
}

static bool read_layers(const ExrImage *file, Picture *picture, Error *error)
{
    bool ok = read_layer(file, "", picture, error);
    for (size_t i = 0; ok && i < file->channel_count; i++) {
        const char *name = file->channels[i].name;
        const char *dot = strrchr(name, '.');
        char prefix[256];
        snprintf(prefix, sizeof prefix, "%.*s", dot ? (int)(dot - name) : 0, name);
        ok = !*prefix || picture_layer_named(picture, prefix) ||
             read_layer(file, prefix, picture, error);
    }
    for (size_t i = 0; ok && i < file->attribute_count; i++) {
        ok = picture_set_attribute(picture, file->attributes[i].name, file->attributes[i].text,
                                   error);
    }
    return ok;
}

Picture *picture_read(const char *path, Error *error)
{
    ExrImage file;
    if (!image_read_exr_channels(path, &file, error)) {
        return NULL;
    }
    Picture *picture = picture_create(file.width, file.height, 0, error);
    if (picture) {
        picture->canvas = file.canvas;
    }
    if (picture && !read_layers(&file, picture, error)) {
        error_prefix(error, "%s: ", path);
        cleave_picture_destroy(picture);
        picture = NULL;
    }
    exr_image_release(&file);
    return picture;
}

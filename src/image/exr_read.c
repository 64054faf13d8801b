/* Chooses an OpenEXR file's channels: those of an image, or all of them by name. */
#include "base/file.h"
#include "image/exr_part.h"

#include <string.h>
#include <strings.h>

/* The index of the channel named by the first `length` bytes of `layer` and `letter`, or -1. */
static int find_channel(const ExrPart *part, const char *layer, size_t length, const char *letter)
{
    for (int c = 0; c < part->channels->num_channels; c++) {
        const char *name = part->channels->entries[c].name.str;
        if (strncmp(name, layer, length) == 0 && strcasecmp(name + length, letter) == 0) {
            return c;
        }
    }
    return -1;
}

/* Prefers the unnamed layer, then Blender's combined pass, then the first layer with a red
 * channel. Gives the length of the layer's name, with its dot. */
static size_t choose_layer(const ExrPart *part, const char **layer)
{
    *layer = "";
    size_t length = 0;
    if (find_channel(part, "", 0, "R") >= 0 || find_channel(part, "", 0, "Y") >= 0) {
        return 0;
    }
    for (int c = 0; c < part->channels->num_channels; c++) {
        const char *name = part->channels->entries[c].name.str;
        const char *dot = strrchr(name, '.');
        if (dot && strcasecmp(dot, ".R") == 0 && (!length || strstr(name, "Combined."))) {
            *layer = name;
            length = (size_t)(dot - name) + 1;
        }
    }
    return length;
}

/* Fills `sources` with the channel behind each of the image's; gives their count. */
static int choose_channels(const ExrPart *part, int sources[4])
{
    const char *layer;
    const size_t length = choose_layer(part, &layer);
    /* The last are the names in the .tx files that Blender generates. */
    static const char *const sets[][4] = {
        {"R", "G", "B", "A"}, {"X", "Y", "Z", "A"}, {"R", "channel1", "channel2", "channel3"}};
    int count = 1, alpha = -1;
    for (size_t set = 0; set < COUNT_OF(sets) && count == 1; set++) {
        for (int c = 0; c < 3; c++) {
            sources[c] = find_channel(part, layer, length, sets[set][c]);
        }
        count = sources[0] >= 0 && sources[1] >= 0 ? 3 : 1;
        alpha = find_channel(part, layer, length, count == 3 ? sets[set][3] : "A");
    }
    if (count == 3 && sources[2] < 0) {
        /* Cycles goes by the number of channels: two are grey and alpha, and a third is blue. */
        sources[2] = alpha;
        return alpha < 0 ? 2 : 3;
    }
    if (count == 1) {
        const int luminance = find_channel(part, layer, length, "Y");
        const int red = find_channel(part, layer, length, "R");
        const bool alpha_is_first = alpha == 0 && part->channels->num_channels > 1;
        sources[0] = luminance >= 0 ? luminance : red >= 0 ? red : alpha_is_first;
    }
    if (alpha >= 0 && alpha != sources[0]) {
        sources[count++] = alpha;
    }
    return count;
}

static bool read_pixels(const ExrPart *part, Image *image, Error *error)
{
    int sources[4];
    const int count = choose_channels(part, sources);
    bool is_half = true;
    for (int c = 0; c < count; c++) {
        is_half &= part->channels->entries[sources[c]].pixel_type == EXR_PIXEL_HALF;
    }
    if (!image_prepare(image, part->file.goal, part->width, part->height, count,
                       is_half ? SAMPLE_HALF : SAMPLE_FLOAT, error)) {
        return false;
    }
    if (part->file.goal == DECODE_HEADER) {
        return true;
    }
    void **channels = NEW(void *, (size_t)part->channels->num_channels, error);
    for (int c = 0; channels && c < count; c++) {
        channels[sources[c]] = image_pixel(image, 0, 0) + (size_t)c * sample_bytes(image->type);
    }
    const ExrTargets targets = {channels, image_pixel_bytes(image), image_row_bytes(image),
                                is_half};
    const bool ok = channels && exr_part_read(part, &targets, error);
    memory_free(channels);
    return ok;
}

static bool read_subsampled(const ExrPart *part, Image *image, Error *error)
{
    if (find_channel(part, "", 0, "Y") < 0) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                    "a subsampled OpenEXR file must hold luminance and chroma");
    }
    const int channels = find_channel(part, "", 0, "A") >= 0 ? 4 : 3;
    return image_prepare(image, part->file.goal, part->width, part->height, channels, SAMPLE_HALF,
                         error) &&
           (part->file.goal == DECODE_HEADER || exr_part_read_colors(part, image, error));
}

bool exr_decode(const EncodedImage *file, Image *image, Error *error)
{
    ExrPart part;
    const bool ok = exr_part_open(&part, file, error) &&
                    (part.is_subsampled ? read_subsampled(&part, image, error)
                                        : read_pixels(&part, image, error));
    exr_part_close(&part);
    image->premultiplied = true;
    return ok;
}

static bool read_attributes(const ExrPart *part, ExrImage *exr, Error *error)
{
    int32_t count = 0;
    exr_get_attribute_count(part->context, 0, &count);
    ExrAttribute *attributes = NEW(ExrAttribute, (size_t)count, error);
    exr->attributes = attributes;
    for (int32_t i = 0; attributes && i < count; i++) {
        const exr_attribute_t *attribute;
        if (exr_get_attribute_by_index(part->context, 0, EXR_ATTR_LIST_FILE_ORDER, i, &attribute) ||
            attribute->type != EXR_ATTR_STRING) {
            continue;
        }
        ExrAttribute *text = &attributes[exr->attribute_count++];
        const exr_attr_string_t *value = attribute->string;
        text->name = string_copy(attribute->name, error);
        text->text = string_format(error, "%.*s", value->length, value->length ? value->str : "");
        if (!text->name || !text->text) {
            return false;
        }
    }
    return attributes != NULL;
}

static bool read_channels(const ExrPart *part, ExrImage *exr, Error *error)
{
    const size_t count = (size_t)part->channels->num_channels;
    if (part->is_subsampled) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                    "named channels cannot be read when they are subsampled");
    }
    if (!image_check_size(part->width, part->height, count * sizeof(float), error)) {
        return false;
    }
    exr->width = (uint32_t)part->width;
    exr->height = (uint32_t)part->height;
    exr_attr_box2i_t display = part->window;
    exr_get_display_window(part->context, 0, &display);
    exr->canvas = (Canvas){(uint32_t)display.max.x - (uint32_t)display.min.x + 1,
                           (uint32_t)display.max.y - (uint32_t)display.min.y + 1,
                           (uint32_t)part->window.min.x - (uint32_t)display.min.x,
                           (uint32_t)part->window.min.y - (uint32_t)display.min.y};
    ExrChannel *channels = NEW(ExrChannel, count, error);
    exr->channels = channels;
    void **targets = channels ? NEW(void *, count, error) : NULL;
    bool ok = targets != NULL;
    for (size_t c = 0; ok && c < count; c++) {
        const exr_attr_chlist_entry_t *entry = &part->channels->entries[c];
        targets[c] = NEW(float, (size_t)exr->width * exr->height, error);
        channels[exr->channel_count++] =
            (ExrChannel){string_copy(entry->name.str, error), targets[c], 1,
                         entry->pixel_type == EXR_PIXEL_HALF};
        ok = targets[c] && channels[c].name;
    }
    const ExrTargets planes = {targets, sizeof(float), exr->width * sizeof(float), false};
    ok = ok && exr_part_read(part, &planes, error);
    memory_free(targets);
    return ok;
}

bool image_read_exr_channels(const char *path, ExrImage *exr, Error *error)
{
    *exr = (ExrImage){0};
    ByteArray contents = {0};
    if (!file_read(path, &contents, error)) {
        return false;
    }
    ExrPart part = {0};
    const bool is_exr = contents.count >= 4 && memcmp(contents.items, EXR_SIGNATURE, 4) == 0;
    const bool ok =
        (is_exr || FAIL_IMAGE(error, "not an OpenEXR file")) &&
        exr_part_open(&part, &(EncodedImage){contents.items, contents.count, DECODE_NEW}, error) &&
        read_attributes(&part, exr, error) && read_channels(&part, exr, error);
    exr_part_close(&part);
    ARRAY_FREE(&contents);
    if (!ok) {
        exr_image_release(exr);
        error_prefix(error, "%s: ", path);
    }
    return ok;
}

void exr_image_release(ExrImage *exr)
{
    for (size_t i = 0; i < exr->channel_count; i++) {
        memory_free((void *)exr->channels[i].name);
        memory_free((void *)exr->channels[i].values);
    }
    for (size_t i = 0; i < exr->attribute_count; i++) {
        memory_free((void *)exr->attributes[i].name);
        memory_free((void *)exr->attributes[i].text);
    }
    memory_free((void *)exr->channels);
    memory_free((void *)exr->attributes);
    *exr = (ExrImage){0};
}

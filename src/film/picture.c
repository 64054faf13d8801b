/* Adds, finds and removes a picture's layers and header attributes. */
#include "film/picture.h"

#include <string.h>

Picture *picture_create(uint32_t width, uint32_t height, int threads, Error *error)
{
    Picture *picture = NEW(Picture, 1, error);
    if (picture) {
        *picture = (Picture){.width = width,
                             .height = height,
                             .canvas = {width, height, 0, 0},
                             .region = {0, 0, width, height},
                             .threads = threads};
    }
    return picture;
}

static void layer_release(Layer *layer)
{
    memory_free(layer->name);
    memory_free(layer->channels);
    memory_free(layer->values);
}

void cleave_picture_destroy(cleave_picture *picture)
{
    if (!picture) {
        return;
    }
    for (size_t i = 0; i < picture->layers.count; i++) {
        layer_release(&picture->layers.items[i]);
    }
    for (size_t i = 0; i < picture->attributes.count; i++) {
        memory_free(picture->attributes.items[i].name);
        memory_free(picture->attributes.items[i].text);
    }
    ARRAY_FREE(&picture->layers);
    ARRAY_FREE(&picture->attributes);
    memory_free(picture);
}

Layer *picture_add_layer(Picture *picture, const char *name, const char *channels, LayerKind kind,
                         Error *error)
{
    const size_t channel_count = strlen(channels);
    Layer layer = {
        .name = string_copy(name, error),
        .channels = string_copy(channels, error),
        .values = memory_new_sequential((size_t)picture->width * picture->height * channel_count,
                                        sizeof(float), error),
        .kind = kind};
    layer.pass = (cleave_pass){.size = sizeof layer.pass,
                               .name = layer.name,
                               .channels = layer.channels,
                               .channel_count = (uint32_t)channel_count,
                               .width = picture->width,
                               .height = picture->height,
                               .values = layer.values};
    if (!layer.name || !layer.channels || !layer.values ||
        !ARRAY_PUSH(&picture->layers, layer, error)) {
        layer_release(&layer);
        return NULL;
    }
    return &ARRAY_LAST(&picture->layers);
}

void picture_remove_last_layer(Picture *picture)
{
    layer_release(&picture->layers.items[--picture->layers.count]);
}

LayerKind layer_kind(PassRule rule)
{
    static const LayerKind kinds[] = {
        [RULE_COMBINED] = LAYER_COLOR, [RULE_LIGHT] = LAYER_COLOR,
        [RULE_COLOR] = LAYER_COLOR,    [RULE_DATA] = LAYER_DATA,
        [RULE_COUNT] = LAYER_COUNT,    [RULE_FIRST] = LAYER_DATA,
        [RULE_SAMPLES] = LAYER_COUNT,  [RULE_CRYPTOMATTE] = LAYER_CRYPTOMATTE,
        [RULE_CATCHER] = LAYER_COLOR,  [RULE_TOTAL] = LAYER_COUNT};
    return kinds[rule];
}

Layer *picture_layer_named(const Picture *picture, const char *name)
{
    for (size_t i = 0; i < picture->layers.count; i++) {
        if (strcmp(name, picture->layers.items[i].name) == 0) {
            return &picture->layers.items[i];
        }
    }
    return NULL;
}

Layer *picture_find_layer(const Picture *picture, const char *name)
{
    const PassType *type = pass_type_by_key(name);
    Layer *exact = picture_layer_named(picture, type ? type->name : name);
    if (type || exact) {
        return exact;
    }
    for (size_t i = 0; i < picture->layers.count; i++) {
        if (pass_names_match(name, picture->layers.items[i].name)) {
            return &picture->layers.items[i];
        }
    }
    return NULL;
}

static PictureAttribute *find_attribute(const Picture *picture, const char *name)
{
    for (size_t i = 0; i < picture->attributes.count; i++) {
        if (strcmp(picture->attributes.items[i].name, name) == 0) {
            return &picture->attributes.items[i];
        }
    }
    return NULL;
}

bool picture_set_attribute(Picture *picture, const char *name, const char *text, Error *error)
{
    PictureAttribute added = {string_copy(name, error), string_copy(text, error)};
    PictureAttribute *earlier = find_attribute(picture, name);
    const bool ok = added.name && added.text;
    if (ok && earlier) {
        const PictureAttribute replaced = *earlier;
        *earlier = added;
        added = replaced;
    } else if (ok && ARRAY_PUSH(&picture->attributes, added, error)) {
        return true;
    }
    memory_free(added.name);
    memory_free(added.text);
    return ok && earlier;
}

const char *picture_attribute(const Picture *picture, const char *name)
{
    const PictureAttribute *attribute = find_attribute(picture, name);
    return attribute ? attribute->text : NULL;
}

void picture_remove_attribute(Picture *picture, const char *name)
{
    PictureAttribute *attribute = find_attribute(picture, name);
    if (attribute) {
        memory_free(attribute->name);
        memory_free(attribute->text);
        *attribute = picture->attributes.items[--picture->attributes.count];
    }
}

const cleave_pass *cleave_picture_pass(const cleave_picture *picture, size_t index)
{
    for (size_t i = 0; picture && i < picture->layers.count; i++) {
        if (picture->layers.items[i].kind != LAYER_INTERNAL && index-- == 0) {
            return &picture->layers.items[i].pass;
        }
    }
    return NULL;
}

const char *cleave_picture_attribute(const cleave_picture *picture, const char *name)
{
    return picture && name ? picture_attribute(picture, name) : NULL;
}

const cleave_pass *cleave_picture_find_pass(const cleave_picture *picture, const char *name)
{
    const Layer *layer = picture && name ? picture_find_layer(picture, name) : NULL;
    return layer ? &layer->pass : NULL;
}

bool cleave_picture_attribute_at(const cleave_picture *picture, size_t index, const char **name,
                                 const char **text)
{
    if (!picture || index >= picture->attributes.count) {
        return false;
    }
    *name = picture->attributes.items[index].name;
    *text = picture->attributes.items[index].text;
    return true;
}

void cleave_picture_origin(const cleave_picture *picture, uint32_t *x, uint32_t *y)
{
    *x = picture->canvas.x;
    *y = picture->canvas.y;
}

/* A finished picture: layers of floats, and the attributes that go into an EXR file's header. */
#ifndef CLEAVE_FILM_PICTURE_H
#define CLEAVE_FILM_PICTURE_H

#include "base/array.h"
#include "base/image.h"
#include "film/film.h"
#include "film/pass_metadata.h"

#include <cleave/picture.h>

typedef enum LayerKind {
    LAYER_COLOR,      /* Goes through the view, and may be stored in half floats. */
    LAYER_COUNT,      /* Shown in false colours. */
    LAYER_DATA,       /* Shown as it is. */
    LAYER_INTERNAL,   /* Only for making others again: files hold it, but users are not given it. */
    LAYER_CRYPTOMATTE /* Two ranks of a Cryptomatte. */
} LayerKind;

typedef struct Layer {
    cleave_pass pass; /* The public view of what the layer owns. */
    char *name, *channels;
    float *values;
    LayerKind kind;
} Layer;

typedef struct PictureAttribute {
    char *name, *text;
} PictureAttribute;

typedef struct cleave_picture {
    uint32_t width, height; /* Of its layers. */
    Canvas canvas;          /* Larger than they are if they hold only a part of the frame. */
    Tile region;            /* The part of the layers that was rendered. */
    ARRAY(Layer) layers;    /* The first is the combined picture. */
    ARRAY(PictureAttribute) attributes;
    int threads;
} Picture;

Picture *picture_create(uint32_t width, uint32_t height, int threads, Error *error);

/* Appends a layer of zeros. The pointer lasts until the next is added. */
Layer *picture_add_layer(Picture *picture, const char *name, const char *channels, LayerKind kind,
                         Error *error);

void picture_remove_last_layer(Picture *picture);

LayerKind layer_kind(PassRule rule);

/* By its exact name. NULL when there is none. */
Layer *picture_layer_named(const Picture *picture, const char *name);

/* By a name in any letter case, or by the key of a pass. NULL when there is none. */
Layer *picture_find_layer(const Picture *picture, const char *name);

/* Adds or replaces an attribute. */
bool picture_set_attribute(Picture *picture, const char *name, const char *text, Error *error);

/* NULL when there is none. */
const char *picture_attribute(const Picture *picture, const char *name);

void picture_remove_attribute(Picture *picture, const char *name);

/* Reads an EXR file that was written from a Picture. */
Picture *picture_read(const char *path, Error *error);

/* Turns the film's sums into a picture. */
Picture *film_resolve(const Film *film, const PassMetadata *metadata, int threads, Error *error);

/* The same, but the picture stores only the last `rows` of the film's region, and only the combined
 * pass and those in `passes`. A bake's cannot be cut short. */
Picture *film_resolve_rows(const Film *film, const PassMetadata *metadata, uint32_t rows,
                           PassSet passes, Error *error);

#endif

/* Cryptomatte, version 1.2 of Friedman and Jones' specification: for each pixel, the names that
 * cover most of it, as hashes with their coverage, two to a layer. */
#ifndef CLEAVE_FILM_CRYPTOMATTE_H
#define CLEAVE_FILM_CRYPTOMATTE_H

#include "film/picture.h"

/* The bits of the float that stands for a name. */
uint32_t cryptomatte_hash(const char *name);

enum { MAX_CRYPTOMATTE_LAYERS = MATTE_SLOTS / 2 };

/* The JSON that maps names to their hashes, each once. It sorts `names`. */
char *cryptomatte_manifest(char **names, size_t count, Error *error);

/* Appends empty layers, and the attributes that describe them. */
bool cryptomatte_add_layers(Picture *picture, const char *name, size_t layers, const char *manifest,
                            Error *error);

/* Into a pixel that is still zero. */
void cryptomatte_resolve(const int64_t *slots, uint32_t samples, const Layer *layers,
                         size_t layer_count, size_t pixel);

bool cryptomatte_is_layer(const char *name, const char *channels);

/* Blends the mattes of two pictures with the same layers; `weights` weighs `added` in each pixel.
 */
void cryptomatte_blend(Picture *whole, const Picture *added, const float *weights);

#endif

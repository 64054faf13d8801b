/* Cryptomatte, version 1.2 of Friedman and Jones' specification: for each pixel, the names that
 * cover most of it, as hashes with their coverage, two to a layer. */
#ifndef CLEAVE_FILM_CRYPTOMATTE_H
#define CLEAVE_FILM_CRYPTOMATTE_H

#include "film/picture.h"

/* The bits of the float that stands for a name. */
uint32_t cryptomatte_hash(const char *name);

bool cryptomatte_is_layer(const char *name, const char *channels);

/* Blends the mattes of two pictures with the same layers; `shares` weighs `added` in each pixel. */
void cryptomatte_blend(Picture *whole, const Picture *added, const float *shares);

#endif

/* Makes the picture of a scene with shadow catchers, and the Shadow Catcher pass. Neither is a mean
 * of samples, so the picture keeps the means that they come from as internal layers, and merging
 * and denoising start again from those. */
#ifndef CLEAVE_FILM_SHADOW_CATCHER_H
#define CLEAVE_FILM_SHADOW_CATCHER_H

#include "film/picture.h"

/* Whether a layer of this name and these channels is one of the internal layers. */
bool catcher_is_layer(const char *name, const char *channels);

/* Adds the internal layers that the film has sums for. */
bool catcher_add_layers(const Film *film, Picture *picture, Error *error);

bool catcher_is_in(const Picture *picture);

/* The picture without its catchers; it is the first layer unless shadows are drawn into that. */
const Layer *catcher_foreground(const Picture *picture);

/* Fills `factors`, three for each pixel, with what the footage is to be multiplied by. */
void catcher_find_factors(const Picture *picture, float *factors);

/* Sets the Shadow Catcher pass, and draws shadows around the colours of `foreground`, each if the
 * picture is of that kind. With NULL for `factors`, they are found from the internal layers. */
void catcher_compose(Picture *picture, const Layer *foreground, const float *factors);

/* Four sums a pixel, as the picture would have if it were a mean. The caller frees them. */
int64_t *catcher_composed_sums(const Film *film, Error *error);

#endif

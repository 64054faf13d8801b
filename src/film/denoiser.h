/* A device of Open Image Denoise, and the filters that are set up on it. */
#ifndef CLEAVE_FILM_DENOISER_H
#define CLEAVE_FILM_DENOISER_H

#include "film/picture.h"

#include <cleave/denoiser.h>

typedef struct cleave_denoiser Denoiser;

/* Sets the first three channels of `clean` from those of `noisy`. Both are laid out as the
 * picture's layers, and only its region is touched: the blank around it would be taken for part of
 * the scene. */
bool denoiser_filter(Denoiser *denoiser, const Picture *picture, const Layer *noisy,
                     const Layer *clean, bool is_guided, Error *error);

#endif

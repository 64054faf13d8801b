/* One layer of a picture as integer sRGB with straight alpha. */
#ifndef CLEAVE_FILM_DISPLAY_H
#define CLEAVE_FILM_DISPLAY_H

#include "base/image.h"
#include "film/picture.h"

/* Checks the caller's options, which may be NULL, and fills in the defaults. */
bool output_options_read(const cleave_output_options *given, cleave_output_options *options,
                         Error *error);

/* Fills `image`, which has the picture's size and 8 or 16 bits. With three channels it shows the
 * picture over black; with four it keeps alpha. `blank`, unless it is NULL, gets one such pixel
 * for the rest of the canvas. */
bool display_fill(const Picture *picture, const cleave_output_options *options, const Image *image,
                  void *blank, Error *error);

#endif

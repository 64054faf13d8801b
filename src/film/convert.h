/* The host's way to do what a device's `convert` does. */
#ifndef CLEAVE_FILM_CONVERT_H
#define CLEAVE_FILM_CONVERT_H

#include "base/error.h"
#include "kernel/data/conversion.h"

bool film_convert(Conversion conversion, const int64_t *sums, const uint32_t *samples, void *pixels,
                  int threads, Error *error);

#endif

/* Adaptive sampling: pixels stop once their noise is under the threshold.
 *
 * The film is examined at fixed numbers of samples, and each look depends only on the sums. So the
 * same pixels stop at the same time however the render is shared out or interrupted. */
#ifndef CLEAVE_FILM_ADAPTIVE_H
#define CLEAVE_FILM_ADAPTIVE_H

#include "film/film.h"

/* The least samples for a threshold, where the scene does not say. */
uint32_t adaptive_default_min_samples(float threshold);

/* The number of samples at which the next look is due; UINT32_MAX without adaptive sampling. */
uint32_t adaptive_next_look(const Film *film);

/* Call when every unfinished pixel has had adaptive_next_look's samples. */
bool adaptive_examine(Film *film, int threads, Error *error);

#endif

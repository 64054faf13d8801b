/* Adaptive sampling: pixels stop once their noise is under the threshold.
 *
 * The film is checked at fixed numbers of samples, and each check depends only on the sums. So the
 * same pixels stop at the same time however the render is shared out or interrupted. */
#ifndef CLEAVE_FILM_ADAPTIVE_H
#define CLEAVE_FILM_ADAPTIVE_H

#include "film/film.h"

/* The minimum of samples for a threshold, where the scene does not say. */
uint32_t adaptive_default_min_samples(float threshold);

/* The number of samples at which the next check is due; UINT32_MAX without adaptive sampling. */
uint32_t adaptive_next_check(const Film *film);

/* Call when every unfinished pixel has had adaptive_next_check's samples. */
bool adaptive_check_convergence(Film *film, int threads, Error *error);

#endif

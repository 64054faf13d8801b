/* A film on the disk, from which a render can go on to the same bits. */
#ifndef CLEAVE_FILM_CHECKPOINT_H
#define CLEAVE_FILM_CHECKPOINT_H

#include "film/film.h"

/* The film must have no gaps. */
bool checkpoint_save(const Film *film, const char *path, Error *error);

/* Fills an empty film from `path`, or leaves it empty if there is no such file. A file that is
 * damaged or holds another render is refused, and the film is then of no use. */
bool checkpoint_load(Film *film, const char *path, Error *error);

#endif

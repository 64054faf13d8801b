/* The last step of baking, from rendered passes to the finished map. */
#ifndef CLEAVE_FILM_BAKE_H
#define CLEAVE_FILM_BAKE_H

#include "film/picture.h"

/* Turns a picture of a bake's passes into the map: one layer, opaque on the triangles and in their
 * margin, and transparent elsewhere. */
bool bake_compose(Picture *picture, const Bake *bake, Error *error);

#endif

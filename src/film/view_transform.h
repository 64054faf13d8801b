/* View transforms: from the scene's linear light to the values that an sRGB display takes, 0 to 1.
 */
#ifndef CLEAVE_FILM_VIEW_TRANSFORM_H
#define CLEAVE_FILM_VIEW_TRANSFORM_H

#include "base/vector.h"

#include <cleave/picture.h>

Vec3 view_transform_apply(cleave_view view, Vec3 light);

/* A ramp from dark blue at 0, through green and yellow, to red at 1. */
Vec3 false_color(float level);

#endif

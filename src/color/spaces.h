/* The colour spaces that are known without a configuration, and matrices between linear spaces. */
#ifndef CLEAVE_COLOR_SPACES_H
#define CLEAVE_COLOR_SPACES_H

#include "base/transform.h"

/* What a picture's samples hold. With COLOR_AUTO integers are sRGB, and floats linear. */
typedef enum ColorSpace { COLOR_AUTO, COLOR_SRGB, COLOR_LINEAR, COLOR_DATA } ColorSpace;

typedef struct KnownSpace {
    const char *names; /* Split by '|'. If it has an ASWF Color Interop ID, that is the first. */
    ColorSpace encoding;
    const Transform *from_rec709; /* NULL if its primaries are the working space's. */
} KnownSpace;

/* In any letter case. NULL when there is none. */
const KnownSpace *known_space(const char *name);

/* The linear space that has these primaries, or NULL. */
const KnownSpace *known_space_with(const Transform *from_rec709);

/* These give exactly the identity where they come within a matrix's usual rounding of it. */
Transform matrix_of_columns(const Vec3 columns[3]);
Transform matrix_product(const Transform *outer, const Transform *inner);
Transform matrix_between(const Transform *from_rec709, const Transform *rec709_to_target);

bool matrix_is_identity(const Transform *matrix);

/* What each channel of a linear space adds to CIE Y. */
Vec3 luminance_weights(const Transform *from_rec709);

#endif

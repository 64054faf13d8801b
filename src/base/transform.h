/* Affine transforms for host code. */
#ifndef CLEAVE_BASE_TRANSFORM_H
#define CLEAVE_BASE_TRANSFORM_H

#include "base/vector.h"

#include <stdbool.h>

/* An affine map as three rows; the fourth column is the translation. */
typedef struct Transform {
    float m[3][4];
} Transform;

Transform transform_identity(void);
Transform transform_translation(Vec3 offset);
Transform transform_scaling(Vec3 factors);
Transform transform_rotation(float radians, Vec3 axis);

/* The map that applies `inner` first and then `outer`. */
Transform transform_multiply(const Transform *outer, const Transform *inner);

double transform_determinant(const Transform *transform);

/* A flat transform, such as a plane scaled to zero thickness, has no inverse; it gets that of a
 * slightly thickened one, so that normals and object coordinates stay finite. */
Transform transform_inverse(const Transform *transform);

Vec3 transform_point(const Transform *transform, Vec3 point);
Vec3 transform_direction(const Transform *transform, Vec3 direction);

/* Normals move by the transpose of the inverse. The result is not normalised. */
Vec3 transform_normal(const Transform *inverse, Vec3 normal);

Vec3 transform_column(const Transform *transform, int column);
Bounds transform_bounds(const Transform *transform, Bounds bounds);

#endif

/* Tight boxes around instances. A shape's own box grows by up to half when it is turned, and rays
 * then enter instances that they miss. So each shape has a cover, of points and small boxes that
 * hold all of it, and that is what is transformed. */
#ifndef CLEAVE_COMPILE_BVH_INSTANCE_BOUNDS_H
#define CLEAVE_COMPILE_BVH_INSTANCE_BOUNDS_H

#include "compiled/scene.h"

typedef struct CenteredBox {
    Vec3 center, half_size;
} CenteredBox;

typedef struct ShapeCovers {
    ARRAY(CenteredBox) boxes;
    ARRAY(Extent) of_shape;
} ShapeCovers;

/* Fills zeroed covers for the instanced shapes, which must have their BVHs. Bounding every instance
 * will then transform about `budget` boxes, or at least one for each. */
bool covers_create(const CompiledScene *compiled, double budget, ShapeCovers *covers, Error *error);

/* In world space, with room for the rounding of a ray's transform. */
Bounds instance_bounds(const CompiledScene *compiled, const ShapeCovers *covers, uint object);

void covers_release(ShapeCovers *covers);

#endif

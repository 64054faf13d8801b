/* A request to run a shader away from any path. */
#ifndef CLEAVE_KERNEL_DATA_QUERY_H
#define CLEAVE_KERNEL_DATA_QUERY_H

#include "kernel/data/scalars.h"

/* With an object: the displacement, in world space, at (u, v) on one of its triangles.
 * With NONE: the world's radiance from the direction at (u, v) of its sampling map. */
typedef struct ALIGNED ShaderQuery {
    uint object, primitive;
    float u, v;
} ShaderQuery;

#endif

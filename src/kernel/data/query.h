/* A request to run a shader away from any path. */
#ifndef CLEAVE_KERNEL_DATA_QUERY_H
#define CLEAVE_KERNEL_DATA_QUERY_H

#include "kernel/data/scalars.h"

/* With an object: the displacement, in world space, at (u, v) on one of its triangles.
 * With NONE: the world's radiance from the direction at (u, v) of its sampling map.
 * With QUERY_EMISSION and an object: the radiance that a light sample finds there.
 * With QUERY_VOLUME and an entry of `volumes`: the greatest and the least extinction of the three
 * channels, and the sum of the emission, in the part of its grid that `primitive` counts
 * to. There are two parts to a cell's side, and x is the fastest. */
typedef struct ALIGNED ShaderQuery {
    uint object, primitive;
    float u, v;
} ShaderQuery;

enum { QUERY_EMISSION = 1 << 29, QUERY_VOLUME = 1 << 30 };

#endif

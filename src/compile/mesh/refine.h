/* Subdivision that follows the camera: only the edges that are too long are halved. */
#ifndef CLEAVE_COMPILE_MESH_REFINE_H
#define CLEAVE_COMPILE_MESH_REFINE_H

#include "base/vector.h"
#include "scene/geometry.h"

typedef struct Refinement {
    /* It must give the same for both orders of the ends, or the mesh will crack. */
    bool (*is_too_long)(const void *context, Vec3 a, Vec3 b);
    const void *context;
    int max_halvings;
    const Vec3 *normals; /* One a vertex, to bend edges by; or NULL to keep them straight. */
} Refinement;

/* Cuts a valid mesh into triangles, of which none has an edge that is too long and may be halved.
 * Attributes and sharpness are interpolated linearly. `out` is as for mesh_subdivide. */
bool mesh_refine(const Geometry *in, const Refinement *how, Geometry *out, Error *error);

#endif

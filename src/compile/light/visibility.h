/* Probe rays that estimate which parts of the world are visible from where. */
#ifndef CLEAVE_COMPILE_LIGHT_VISIBILITY_H
#define CLEAVE_COMPILE_LIGHT_VISIBILITY_H

#include "compiled/scene.h"
#include "kernel/data/query.h"

enum { PROBE_BOUNCES = 4 };

/* A place where paths scatter. Rays start from `position`, which is clear of the surface. */
typedef struct ProbePoint {
    Vec3 position;
    Vec3 normal; /* Zero where the path had already left the scene. */
    uint primitive, object;
} ProbePoint;

/* The first hits of the camera path with this number, were every surface matte. */
void trace_probe_path(const CompiledScene *compiled, uint index, ProbePoint points[PROBE_BOUNCES]);

/* The mean, over `rays` directions in one cell of the guide and over the points in turn, of the
 * squared cosine with which the world is seen. `seed` picks the directions. */
float cell_visibility(const CompiledScene *compiled, const ProbePoint *points, size_t count, uint x,
                      uint y, uint rays, uint seed);

/* The same for the sky's sun. */
float sun_visibility(const CompiledScene *compiled, const ProbePoint *points, size_t count,
                     uint rays, uint seed);

/* The query for the world at a place of its map; just beside the sun, if the place is on it. */
ShaderQuery query_beside_sun(const WorldParams *world, float u, float v);

/* The query for one of `count` places that are spread evenly over the sun. */
ShaderQuery query_on_sun(const WorldParams *world, uint index, uint count);

#endif

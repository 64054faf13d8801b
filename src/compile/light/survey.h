/* Rays that find out which parts of the world can be seen from where. */
#ifndef CLEAVE_COMPILE_LIGHT_SURVEY_H
#define CLEAVE_COMPILE_LIGHT_SURVEY_H

#include "compile/compiled.h"
#include "kernel/data/query.h"

enum { SURVEY_BOUNCES = 4 };

/* A place where paths scatter. Rays start from `position`, which is clear of the surface. */
typedef struct SurveyPoint {
    Vec3 position;
    Vec3 normal; /* Zero where the path had already left the scene. */
    uint primitive, object;
} SurveyPoint;

/* The first hits of the camera path with this number, were every surface matte. */
void survey_path(const CompiledScene *compiled, uint index, SurveyPoint points[SURVEY_BOUNCES]);

/* The mean, over `rays` directions in one cell of the guide and over the points in turn, of the
 * squared cosine with which the world is seen. `seed` picks the directions. */
float survey_cell(const CompiledScene *compiled, const SurveyPoint *points, size_t count, uint x,
                  uint y, uint rays, uint seed);

/* The same for the sky's sun. */
float survey_sun(const CompiledScene *compiled, const SurveyPoint *points, size_t count, uint rays,
                 uint seed);

/* The query for the world at a place of its map; just beside the sun, if the place is on it. */
ShaderQuery query_beside_sun(const WorldParams *world, float u, float v);

/* The query for one of `count` places that are spread evenly over the sun. */
ShaderQuery query_on_sun(const WorldParams *world, uint index, uint count);

#endif

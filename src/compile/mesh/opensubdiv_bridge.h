/* A C interface to OpenSubdiv's uniform refinement. */
#ifndef CLEAVE_COMPILE_MESH_OPENSUBDIV_BRIDGE_H
#define CLEAVE_COMPILE_MESH_OPENSUBDIV_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* OpenSubdiv's limit on the corners of a polygon, and on the edges at a vertex. */
enum { MAX_VALENCE = 65535 };

/* All indices must be valid, and every count below 2^31. */
typedef struct Cage {
    size_t vertex_count, face_count, corner_count;
    const uint32_t *face_sizes, *corners;
    bool is_curved; /* Catmull-Clark; else bilinear. */
    bool rounds_corners;
    int uv_smoothing; /* A UvSmoothing. */
    size_t crease_count;
    const uint32_t *crease_edges; /* Two vertices each. A pair that is no edge is passed over. */
    const float *crease_sharpness;
    const float *vertex_sharpness; /* May be NULL. */
    /* For each UV map, and in it for each corner, the corner whose value it shares. */
    size_t map_count;
    const uint32_t *shared_corners;
} Cage;

typedef enum Interpolation {
    INTERPOLATE_SMOOTH, /* From vertices to vertices, by the scheme. */
    INTERPOLATE_LINEAR, /* From vertices to vertices. */
    INTERPOLATE_MAP     /* From corners to corners, by the rules of one UV map. */
} Interpolation;

typedef struct RefinedCage {
    void *refiner;
    int levels;
    size_t vertex_count, face_count;
} RefinedCage;

/* False past MAX_VALENCE, or if memory runs out, which sets `lacks_memory`. The result has quads,
 * or at level 0 the cage's polygons. Close it either way. */
bool refined_cage_open(RefinedCage *refined, const Cage *cage, int levels, bool *lacks_memory);
void refined_cage_close(RefinedCage *refined);

/* For each polygon, its vertices and the cage's polygon that it lies in. Not for level 0. */
void refined_cage_faces(const RefinedCage *refined, uint32_t *corners, uint32_t *parents);

/* Marks each vertex that is infinitely sharp, or lies on such an edge between polygons. */
void refined_cage_mark_creases(const RefinedCage *refined, float mark, float *vertices);

/* Values have 1 to 4 components. False if memory runs out. */
bool refined_cage_interpolate(const RefinedCage *refined, Interpolation kind, int map,
                              int components, const float *from, float *to);

#ifdef __cplusplus
}
#endif

#endif

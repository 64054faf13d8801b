/* Probe rays that estimate which parts of the world are visible from where. */
#ifndef CLEAVE_COMPILE_LIGHT_VISIBILITY_H
#define CLEAVE_COMPILE_LIGHT_VISIBILITY_H

#include "compiled/scene.h"
#include "kernel/data/query.h"

enum {
    PROBE_BOUNCES = 4,
    PROBE_DIRECTIONS = 16,
    /* Probes aim at each cell of the guide's map, row by row, and then at the sky's sun. */
    PROBE_SUN = 1 << (2 * GUIDE_LEVELS),
    PROBE_TARGETS
};

/* A place where paths scatter. Rays start from `position`, which is clear of the surface. */
typedef struct ProbePoint {
    Vec3 position;
    Vec3 normal;
    uint primitive, object;
    bool is_found; /* Else the path had already left the scene. */
    bool is_fibre;
} ProbePoint;

typedef struct PointSpan {
    ProbePoint *points;
    size_t count;
} PointSpan;

/* Directions that are spread over a part of the world by its brightness. */
typedef struct ProbeTarget {
    float x[PROBE_DIRECTIONS], y[PROBE_DIRECTIONS], z[PROBE_DIRECTIONS];
} ProbeTarget;

typedef struct ProbeResult {
    float rays, visible;
} ProbeResult;

/* The first hits of the camera path with this number, were every surface matte. */
void trace_probe_path(const CompiledScene *compiled, uint index, ProbePoint points[PROBE_BOUNCES]);

void aim_probes(const CompiledScene *compiled, ProbeTarget targets[PROBE_TARGETS]);

/* The mean squared cosine with which the points face each target. */
void probe_facing(PointSpan span, const ProbeTarget targets[PROBE_TARGETS],
                  float facing[PROBE_TARGETS]);

/* Traces up to `rays` rays to a target, from points that are chosen by their squared cosine. */
ProbeResult probe_target(const CompiledScene *compiled, PointSpan span, const ProbeTarget *target,
                         uint rays, uint seed);

/* The query for the world at a place of its map; just beside the sun, if the place is on it. */
ShaderQuery query_beside_sun(const WorldParams *world, float u, float v);

/* The query for one of `count` places that are spread evenly over the sun. */
ShaderQuery query_on_sun(const WorldParams *world, uint index, uint count);

#endif

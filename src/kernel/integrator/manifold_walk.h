/* Walks a chain over its meshes until it obeys Snell's law. The walk stops for each ray that it
 * needs, so that a CPU can trace those of many chains together.
 *
 * Where the walk gives up, a caustic is dark. So its limits and its pace are Cycles' own. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_MANIFOLD_WALK_H
#define CLEAVE_KERNEL_INTEGRATOR_MANIFOLD_WALK_H

#include "kernel/bvh/intersect.h"
#include "kernel/integrator/manifold.h"

enum {
    MAX_MANIFOLD_STEPS = 64,
    MAX_CHAIN_HITS = 10 /* On any objects, along one line. Casters beyond them are not found. */
};

#define MANIFOLD_TOLERANCE 1e-3f /* Of a constraint, which is a sine. */
#define MIN_MANIFOLD_MOVE 1e-4f  /* A vertex that moves less is taken to be stuck. */
#define FIRST_MANIFOLD_PACE 0.1f /* The share of Newton's step that is taken. */
#define MIN_MANIFOLD_PACE 1e-4f

/* A step moves each vertex along its tangents, and a ray from the vertex before it puts it back on
 * its mesh. As in Cycles, once such a ray has passed another object, all later ones start at that
 * distance. So a caster's neighbours take light from its caustic. */
typedef struct ManifoldWalk {
    Chain chain;
    NewtonStep step;
    MeshPlace places[MAX_REFRACTIONS]; /* Where this step puts the vertices. */
    Ray ray;                           /* The one that it waits for. */
    uint vertex;                       /* Which that is aimed at; 0 before the first. */
    uint hits;                         /* That it has passed. */
    uint steps;
    float pace;
    float ray_start;
    bool has_neighbours; /* Some ray has passed an object that it was not aimed at. */
    bool is_solved;
} ManifoldWalk;

/* What the hit of a walk's ray leads to. The last three end a step. */
enum { WALK_PASSES_HIT, WALK_NEXT_VERTEX, WALK_MOVED, WALK_OVERSHOT, WALK_STUCK };

/* For a chain that has its vertices and its refractions. */
INLINE void walk_begin(ManifoldWalk *walk)
{
    walk->has_neighbours = walk->hits > walk->chain.count;
    walk->is_solved = false;
    walk->vertex = walk->steps = 0;
    walk->pace = 0.5f * FIRST_MANIFOLD_PACE; /* It starts as after a move, which doubles this. */
    walk->ray_start = 0;
}

/* Sets the ray for the next vertex. Most later steps stay on their triangle, and need no BVH: then
 * this gives the hit, and otherwise a miss. */
INLINE Hit walk_aim(const KernelScene *scene, ManifoldWalk *walk)
{
    const Chain *chain = &walk->chain;
    const uint i = ++walk->vertex;
    const ManifoldVertex *vertex = &chain->vertices[i];
    const Frame tangents = manifold_tangents(LOAD3(vertex->geometric_normal));
    const float2 move = walk->step.moves[i - 1] * walk->pace;
    const float3 shift = tangents.x * move.x + tangents.y * move.y;
    const float3 position = LOAD3(vertex->position);
    const bool sinks = i == 1 && dot(position - shift - LOAD3(chain->vertices[0].position),
                                     LOAD3(chain->vertices[0].geometric_normal)) <= 0.0f;
    walk->ray = chain_ray(chain, i - 1, sinks ? position + shift : position - shift);
    walk->ray.t_min = walk->ray_start;
    walk->ray.t_max *= 2.0f;
    walk->hits = 0;
    const MeshPlace at = vertex->place;
    const float3 tuv =
        intersect_triangle(walk->ray.origin, walk->ray.direction,
                           triangle_corners(scene, at.object, at.primitive, chain->time));
    const bool stays = !walk->has_neighbours && tuv.x > 0.0f && tuv.x < walk->ray.t_max;
    const Hit hit = {.t = tuv.x,
                     .u = tuv.y,
                     .v = tuv.z,
                     .primitive = stays ? at.primitive : NONE,
                     .object = at.object};
    return hit;
}

/* Puts the vertices at `places`, and leaves there where they were. True if the chain then passes
 * through each surface. */
INLINE bool chain_swap(const KernelScene *scene, Chain *chain, MeshPlace *places)
{
#pragma nounroll
    for (uint i = 1; i <= chain->count; i++) {
        const MeshPlace before = chain->vertices[i].place;
        chain->vertices[i] = manifold_vertex(scene, places[i - 1], chain->time);
        places[i - 1] = before;
    }
    bool passes = true;
#pragma nounroll
    for (uint i = 1; i <= chain->count; i++) {
        const float3 normal = LOAD3(chain->vertices[i].normal);
        passes &= dot(normal, chain_span(chain, i - 1)) * dot(normal, chain_span(chain, i)) > 0.0f;
    }
    return passes;
}

/* The chain moves once every vertex has a place, and only if it then still passes. */
INLINE uint walk_take_hit(const KernelScene *scene, ManifoldWalk *walk, Hit hit)
{
    Chain *chain = &walk->chain;
    const ManifoldVertex *vertex = &chain->vertices[walk->vertex];
    if (hit.primitive == NONE) {
        return WALK_OVERSHOT;
    }
    if (hit.object != vertex->place.object) {
        ray_skip_hit(&walk->ray, hit);
        walk->ray_start = hit.t;
        walk->has_neighbours = true;
        return ++walk->hits < MAX_CHAIN_HITS ? WALK_PASSES_HIT : WALK_OVERSHOT;
    }
    const Corners corners = triangle_corners(scene, hit.object, hit.primitive, chain->time);
    if (length(position_inside_triangle(corners, hit.u, hit.v) - LOAD3(vertex->position)) <
        MIN_MANIFOLD_MOVE) {
        return WALK_STUCK;
    }
    walk->places[walk->vertex - 1] = mesh_place(hit);
    if (walk->vertex < chain->count) {
        return WALK_NEXT_VERTEX;
    }
    /* The second turn undoes the first. */
#pragma nounroll
    for (uint turn = 0; turn < 2; turn++) {
        if (chain_swap(scene, chain, walk->places) && !turn) {
            return WALK_MOVED;
        }
    }
    return WALK_OVERSHOT;
}

/* False if the walk is over. */
INLINE bool walk_next_step(ManifoldWalk *walk, uint outcome)
{
    walk->pace = outcome == WALK_MOVED ? fmin(2.0f * walk->pace, 1.0f) : 0.5f * walk->pace;
    walk->vertex = 0;
    if (outcome == WALK_STUCK || walk->steps++ == MAX_MANIFOLD_STEPS ||
        walk->pace < MIN_MANIFOLD_PACE ||
        (outcome == WALK_MOVED && !chain_linearise(&walk->chain, &walk->step))) {
        return false;
    }
    const bool has_arrived = walk->step.error < MANIFOLD_TOLERANCE;
    walk->is_solved = has_arrived && walk->step.spread > 0.0f; /* Not if that is NaN. */
    return !has_arrived;
}

/* Goes on with the closest hit of the walk's ray, or with any at first. True if it has another. */
INLINE bool walk_resume(const KernelScene *scene, ManifoldWalk *walk, Hit hit)
{
    do {
        const uint outcome = walk->vertex ? walk_take_hit(scene, walk, hit) : WALK_MOVED;
        if (outcome == WALK_PASSES_HIT) {
            return true;
        }
        if (outcome != WALK_NEXT_VERTEX && !walk_next_step(walk, outcome)) {
            return false;
        }
        hit = walk_aim(scene, walk);
    } while (hit.primitive != NONE);
    return true;
}

#endif

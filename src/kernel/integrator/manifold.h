/* Moves a chain of points over refracting meshes until it obeys Snell's law at each, by Newton's
 * method. The constraint at a vertex is that its half vector, along the two tangents of its smooth
 * normal, is that of a given microfacet. Jakob and Marschner 2012, "Manifold Exploration".
 *
 * Where the walk gives up, a caustic is dark. So its limits and its pace are Cycles' own. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_MANIFOLD_H
#define CLEAVE_KERNEL_INTEGRATOR_MANIFOLD_H

#include "kernel/bvh/traversal.h"
#include "kernel/geometry/surface.h"
#include "kernel/math/matrix2.h"

enum {
    MAX_REFRACTIONS = 6,
    MAX_MANIFOLD_STEPS = 64,
    MAX_CHAIN_HITS = 10 /* On any objects, along one line. Casters beyond them are not found. */
};

#define MANIFOLD_TOLERANCE 1e-3f /* Of a constraint, which is a sine. */
#define MIN_MANIFOLD_SPAN 1e-3f  /* Between two vertices. */
#define MIN_MANIFOLD_MOVE 1e-4f  /* A vertex that moves less is taken to be stuck. */
#define MIN_MANIFOLD_PIVOT 1e-4f /* The determinant of one block of the Jacobian. */
#define FIRST_MANIFOLD_PACE 0.1f /* The share of Newton's step that is taken. */
#define MIN_MANIFOLD_PACE 1e-4f

typedef struct MeshPlace {
    float u, v;
    uint primitive, object;
} MeshPlace;

typedef struct ManifoldVertex {
    Stored3 position;
    Stored3 normal, geometric_normal; /* Of the front. */
    Stored3 turn_x, turn_y; /* The change of `normal` a unit of length along each tangent. */
    MeshPlace place;
} ManifoldVertex;

typedef struct Refraction {
    float2 microfacet; /* Its normal's parts along the tangents. */
    float ior;         /* Behind the front. */
} Refraction;

/* Vertex 0 is the receiver, which stays where it is. Refraction i is at vertex i + 1. */
typedef struct Chain {
    ManifoldVertex vertices[MAX_REFRACTIONS + 1];
    Refraction refractions[MAX_REFRACTIONS];
    float3 end; /* A place on the light, or the direction of a distant one. */
    bool is_distant;
    uint count; /* Of refractions. */
    float time;
    float projection_start;
    bool has_neighbours; /* One of its rays has passed an object that it was not aimed at. */
    uint rays;           /* That have been traced for it. */
    uint *stack;         /* For trace_on. */
} Chain;

/* The chain's constraints, linearised and solved. */
typedef struct NewtonStep {
    float2 moves[MAX_REFRACTIONS]; /* Against the tangents. */
    float error;                   /* The largest constraint. */
    float spread; /* The area at the first refraction for each steradian that leaves the last. */
} NewtonStep;

/* The closest hit. Mesa gives every inlined array memory of its own, so all of a chain's rays share
 * one `stack` of TRAVERSAL_WORDS. */
MAYBE_INLINE Hit trace_on(const KernelScene *scene, const Ray *ray, uint *stack)
{
    Traversal traversal = traversal_begin(scene, ray, stack);
    while (traversal.next != TRAVERSAL_DONE) {
        traversal_step(scene, ray, &traversal, false, false);
    }
    return traversal_result(scene, &traversal, false);
}

/* One microfacet is drawn for the whole chain, so the way that tangents turn from face to face
 * shows in the blur of a rough caustic. These turn as Cycles' do. */
INLINE Frame manifold_tangents(float3 geometric_normal)
{
    const float3 x =
        normalize_or(cross(splat3(1), geometric_normal), vec3(0, 0.70710678f, -0.70710678f));
    const Frame frame = {x, cross(geometric_normal, x), geometric_normal};
    return frame;
}

/* The part of `v` across a unit axis. */
INLINE float3 across_axis(float3 v, float3 axis)
{
    return v - axis * dot(v, axis);
}

INLINE MeshPlace mesh_place(Hit hit)
{
    const MeshPlace place = {hit.u, hit.v, hit.primitive, hit.object};
    return place;
}

/* For a place on a triangle. */
MAYBE_INLINE ManifoldVertex manifold_vertex(const KernelScene *scene, MeshPlace at, float time)
{
    const Corners corners = triangle_corners(scene, at.object, at.primitive, time);
    const Frame frame = manifold_tangents(triangle_geometric_normal(scene, at.object, corners));
    Corners normals = {frame.z, frame.z, frame.z};
    if (FETCH(scene, primitives, at.primitive).material & MATERIAL_SMOOTH) {
        normals = triangle_normals(scene, at.object, at.primitive, time);
        if (object_is_instanced(scene, at.object)) {
            const Affine to_object = object_to_local(scene, at.object, time);
            normals.a = normalize_or(affine_normal(to_object, normals.a), frame.z);
            normals.b = normalize_or(affine_normal(to_object, normals.b), frame.z);
            normals.c = normalize_or(affine_normal(to_object, normals.c), frame.z);
        }
    }
    const float3 blend = corners_interpolate(normals, at.u, at.v);
    const float3 normal = normalize_or(blend, frame.z);
    /* The gradients of the weights of the second and third corners, over the blend's length. */
    const float scale = safe_divide(1.0f, dot(corners_cross(corners), frame.z) * length(blend));
    const float3 gradient_u = cross(corners.c - corners.a, frame.z) * scale;
    const float3 gradient_v = cross(frame.z, corners.b - corners.a) * scale;
    const float3 turn_u = across_axis(normals.b - normals.a, normal);
    const float3 turn_v = across_axis(normals.c - normals.a, normal);
    /* Cycles has the second turn backwards on a mirrored object, which dims its caustic. */
    const float3 along_y =
        FETCH(scene, objects, at.object).flags & OBJECT_MIRRORED ? -frame.y : frame.y;
    const ManifoldVertex vertex = {
        stored3(position_inside_triangle(corners, at.u, at.v)),
        stored3(normal),
        stored3(frame.z),
        stored3(turn_u * dot(gradient_u, frame.x) + turn_v * dot(gradient_v, frame.x)),
        stored3(turn_u * dot(gradient_u, along_y) + turn_v * dot(gradient_v, along_y)),
        at};
    return vertex;
}

/* The ray from a vertex that ends at `target`. */
INLINE Ray chain_ray(const Chain *chain, uint vertex, float3 target)
{
    const ManifoldVertex *from = &chain->vertices[vertex];
    const float3 span = target - LOAD3(from->position);
    Ray ray = ray_from(LOAD3(from->position), normalize_or(span, vec3(0, 0, 1)), length(span),
                       RAY_TRANSMIT, chain->time);
    ray.source_primitive = from->place.primitive;
    ray.source_object = from->place.object;
    return ray;
}

/* From a vertex to the next, or to the light. */
INLINE float3 chain_span(const Chain *chain, uint vertex)
{
    const float3 position = LOAD3(chain->vertices[vertex].position);
    return vertex < chain->count ? LOAD3(chain->vertices[vertex + 1].position) - position
                                 : chain->end - position * (chain->is_distant ? 0.0f : 1.0f);
}

/* A vertex's constraint, and what its derivatives are made of. */
typedef struct Constraint {
    float2 value;
    float3 gradient_x, gradient_y; /* Of its two parts, by the unnormalised half vector. */
    Matrix2 turning;               /* Its derivative as the vertex moves and its normal turns. */
} Constraint;

/* `sum` is wo + eta wi. */
INLINE Constraint constraint_at(const ManifoldVertex *vertex, Frame tangents, float3 sum,
                                float2 microfacet)
{
    const float3 normal = LOAD3(vertex->normal);
    const Frame shading = frame_with_tangent(normal, orthonormalize(tangents.x, normal));
    const float scale = -safe_divide(1.0f, length(sum));
    const float3 wm = sum * scale;
    const float3 seen = frame_to_local(shading, wm);
    /* The shading frame tips with the normal, and twists as far as that leans along the tangent. */
    const float2 tip_x =
        vec2(dot(shading.x, LOAD3(vertex->turn_x)), dot(shading.x, LOAD3(vertex->turn_y)));
    const float2 tip_y =
        vec2(dot(shading.y, LOAD3(vertex->turn_x)), dot(shading.y, LOAD3(vertex->turn_y)));
    const float2 twist = tip_y * -safe_divide(dot(tangents.x, normal), dot(tangents.x, shading.x));
    const Constraint constraint = {
        seen.xy - microfacet, across_axis(shading.x, wm) * scale,
        across_axis(shading.y, wm) * scale,
        matrix2_of_rows(twist * seen.y - tip_x * seen.z, -twist * seen.x - tip_y * seen.z)};
    return constraint;
}

/* The constraint's derivative as a point, at a distance of 1 in `direction`, moves over a plane. */
INLINE Matrix2 constraint_slope(const Constraint *constraint, float3 direction, Frame plane)
{
    return matrix2_of_rows(
        frame_to_local(plane, across_axis(constraint->gradient_x, direction)).xy,
        frame_to_local(plane, across_axis(constraint->gradient_y, direction)).xy);
}

/* Each constraint depends on three vertices, so the Jacobian is block tridiagonal, and Thomas'
 * algorithm solves it. Its forward sweep leaves how each vertex follows the next, which is also the
 * chain's geometry term. False if the chain is degenerate. */
INLINE bool chain_linearise(const Chain *chain, NewtonStep *step)
{
    Matrix2 follows[MAX_REFRACTIONS];
    step->error = 0;
    step->spread = 1;
#pragma nounroll
    for (uint i = 0; i < chain->count; i++) {
        const ManifoldVertex *vertex = &chain->vertices[i + 1];
        const float3 back = -chain_span(chain, i);
        const float3 ahead = chain_span(chain, i + 1);
        if (!(fmin(length(back), length(ahead)) >= MIN_MANIFOLD_SPAN)) {
            return false;
        }
        const bool is_last = i + 1 == chain->count;
        const float3 wo = normalize3(back);
        const float3 wi = normalize3(ahead);
        const Frame tangents = manifold_tangents(LOAD3(vertex->geometric_normal));
        const Refraction refraction = chain->refractions[i];
        const float eta = dot(wo, tangents.z) < 0.0f ? 1.0f / refraction.ior : refraction.ior;
        const Constraint own =
            constraint_at(vertex, tangents, wo + wi * eta, refraction.microfacet);
        const float by_back = 1.0f / length(back);
        const float by_ahead = is_last && chain->is_distant ? 0.0f : eta / length(ahead);

        Matrix2 pivot = own.turning - constraint_slope(&own, wo, tangents) * by_back -
                        constraint_slope(&own, wi, tangents) * by_ahead;
        float2 rest = own.value;
        if (i) {
            const Frame previous = manifold_tangents(LOAD3(chain->vertices[i].geometric_normal));
            const Matrix2 by_previous = constraint_slope(&own, wo, previous) * by_back;
            pivot -= matrix2_product(by_previous, follows[i - 1]);
            rest -= matrix2_apply(by_previous, step->moves[i - 1]);
        }
        if (!(fabs(matrix2_determinant(pivot)) >= MIN_MANIFOLD_PIVOT)) {
            return false;
        }
        const Frame next = is_last
                               ? frame_around(wi)
                               : manifold_tangents(LOAD3(chain->vertices[i + 2].geometric_normal));
        const Matrix2 inverse = matrix2_inverse(pivot);
        follows[i] =
            matrix2_product(inverse, constraint_slope(&own, wi, next) * (is_last ? eta : by_ahead));
        step->moves[i] = matrix2_apply(inverse, rest);
        step->error = fmax(step->error, length(own.value));
        step->spread *= fabs(matrix2_determinant(follows[i]));
    }
    for (uint i = chain->count - 1; i > 0; i--) {
        step->moves[i - 1] -= matrix2_apply(follows[i - 1], step->moves[i]);
    }
    return true;
}

/* Finds a vertex's mesh near `target`, with a ray from the vertex before it. As in Cycles, once
 * such a ray has passed another object, all later ones start at that distance. So a caster's
 * neighbours take light from its caustic. */
INLINE Hit chain_project(const KernelScene *scene, Chain *chain, uint vertex, float3 target)
{
    Ray ray = chain_ray(chain, vertex - 1, target);
    ray.t_min = chain->projection_start;
    ray.t_max *= 2.0f;
    if (!chain->has_neighbours) { /* Most later steps stay on their triangle, and need no BVH. */
        const MeshPlace at = chain->vertices[vertex].place;
        const float3 tuv = intersect_triangle(
            ray.origin, ray.direction, triangle_corners(scene, at.object, at.primitive, ray.time));
        if (tuv.x > 0.0f && tuv.x < ray.t_max) {
            const Hit hit = {
                .t = tuv.x, .u = tuv.y, .v = tuv.z, .primitive = at.primitive, .object = at.object};
            return hit;
        }
    }
#pragma nounroll
    for (uint i = 0; i < MAX_CHAIN_HITS; i++) {
        chain->rays++;
        const Hit hit = trace_on(scene, &ray, chain->stack);
        if (hit.primitive == NONE || hit.object == chain->vertices[vertex].place.object) {
            return hit;
        }
        ray_skip_hit(&ray, hit);
        chain->projection_start = hit.t;
        chain->has_neighbours = true;
    }
    return hit_miss(ray.t_max);
}

enum { CHAIN_MOVED, CHAIN_OVERSHOT, CHAIN_STUCK };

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

/* Moves each vertex along its tangents, and puts it back on its mesh. The chain is changed only if
 * it then still passes through each surface. */
INLINE uint chain_advance(const KernelScene *scene, Chain *chain, const NewtonStep *step,
                          float pace)
{
    MeshPlace places[MAX_REFRACTIONS];
    const ManifoldVertex *receiver = &chain->vertices[0];
#pragma nounroll
    for (uint i = 1; i <= chain->count; i++) {
        const ManifoldVertex *vertex = &chain->vertices[i];
        const Frame tangents = manifold_tangents(LOAD3(vertex->geometric_normal));
        const float2 move = step->moves[i - 1] * pace;
        const float3 shift = tangents.x * move.x + tangents.y * move.y;
        const float3 position = LOAD3(vertex->position);
        const bool sinks = i == 1 && dot(position - shift - LOAD3(receiver->position),
                                         LOAD3(receiver->geometric_normal)) <= 0.0f;
        const Hit hit = chain_project(scene, chain, i, sinks ? position + shift : position - shift);
        if (hit.primitive == NONE) {
            return CHAIN_OVERSHOT;
        }
        const Corners corners = triangle_corners(scene, hit.object, hit.primitive, chain->time);
        if (length(position_inside_triangle(corners, hit.u, hit.v) - LOAD3(vertex->position)) <
            MIN_MANIFOLD_MOVE) {
            return CHAIN_STUCK;
        }
        places[i - 1] = mesh_place(hit);
    }
    /* The second turn undoes the first. */
#pragma nounroll
    for (uint turn = 0; turn < 2; turn++) {
        if (chain_swap(scene, chain, places) && !turn) {
            return CHAIN_MOVED;
        }
    }
    return CHAIN_OVERSHOT;
}

/* Gives the `spread` of the solved chain, or 0 if the walk fails. */
INLINE float chain_solve(const KernelScene *scene, Chain *chain)
{
    NewtonStep step;
    float pace = FIRST_MANIFOLD_PACE;
    uint outcome = CHAIN_MOVED;
    for (uint i = 0; i < MAX_MANIFOLD_STEPS && outcome != CHAIN_STUCK && pace >= MIN_MANIFOLD_PACE;
         i++) {
        if (outcome == CHAIN_MOVED && !chain_linearise(chain, &step)) {
            return 0;
        }
        if (step.error < MANIFOLD_TOLERANCE) {
            return step.spread;
        }
        outcome = chain_advance(scene, chain, &step, pace);
        pace = outcome == CHAIN_MOVED ? fmin(2.0f * pace, 1.0f) : 0.5f * pace;
    }
    return 0;
}

#endif

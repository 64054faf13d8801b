/* A chain of points on refracting meshes, and the step of Newton's method that brings it nearer to
 * obeying Snell's law at each. The constraint at a vertex is that its half vector, along the two
 * tangents of its smooth normal, is that of a given microfacet. Jakob and Marschner 2012, "Manifold
 * Exploration". */
#ifndef CLEAVE_KERNEL_INTEGRATOR_MANIFOLD_H
#define CLEAVE_KERNEL_INTEGRATOR_MANIFOLD_H

#include "kernel/geometry/surface.h"
#include "kernel/math/matrix2.h"

enum { MAX_REFRACTIONS = 6 };

#define MIN_MANIFOLD_SPAN 1e-3f  /* Between two vertices. */
#define MIN_MANIFOLD_PIVOT 1e-4f /* The determinant of one block of the Jacobian. */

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
} Chain;

/* The chain's constraints, linearised and solved. */
typedef struct NewtonStep {
    float2 moves[MAX_REFRACTIONS]; /* Against the tangents. */
    float error;                   /* The largest constraint. */
    float spread; /* The area at the first refraction for each steradian that leaves the last. */
} NewtonStep;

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

#endif

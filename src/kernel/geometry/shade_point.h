/* The shading point: where a shader runs, and what it may know of the path that reached it. */
#ifndef CLEAVE_KERNEL_GEOMETRY_SHADE_POINT_H
#define CLEAVE_KERNEL_GEOMETRY_SHADE_POINT_H

#include "kernel/data/ray_flags.h"
#include "kernel/math/affine.h"
#include "kernel/scene.h"

/* How many times a path has scattered, in all and by type. */
typedef struct Bounces {
    uint total, diffuse, glossy, transmission, volume, transparent, portal;
} Bounces;

/* All in world space. In the world's shader `position` is the ray's direction and both normals
 * are `view`. In a volume both normals are `view` too. */
typedef struct ShadePoint {
    float3 position;
    float3 normal;           /* Smooth. Turned over with geometric_normal when `backfacing`. */
    float3 geometric_normal; /* Of the primitive itself, on the viewer's side. */
    float3 wo;               /* Back along the ray. */
    /* On a triangle, the weights of the second and third corners. On a curve, along the segment
     * and across a ribbon (-1 to 1). On a lamp, the place on its surface.
     * In the world, a camera ray's origin along the camera's x and y. */
    float u, v;
    uint kind;      /* PRIMITIVE_; PRIMITIVE_NONE on lamps, in the world and in volumes. */
    uint primitive; /* Or NONE. */
    uint object;    /* NONE in the world; a lamp has one. */
    uint shader;
    bool backfacing;
    bool smooth;
    float clearance; /* How far rounding may have put `position` from its surface. */
    float ray_length;
    float footprint; /* The ray's width here; 0 without FEATURE_DIFFERENTIALS. */
    float time;      /* 0 when the shutter opens, 1 when it closes. */
    uint ray_flags;  /* RAY_ and PATH_ */
    uint region;     /* Of the world's guide; set only where a path can scatter. */
    float min_pdf;   /* Of the path's scattering events so far. */
    Bounces bounces;
    uint pixel_seed, sample; /* For nodes that need random numbers: see math/sampler.h. */
    uint pixel;              /* Only with FEATURE_PAGED_TEXTURES. */
} ShadePoint;

/* For each turn of a loop: see `concealed`. */
INLINE void point_conceal(const KernelScene *scene, ShadePoint *point)
{
    if (CONCEALS_VALUES) {
        point->position = concealed3(point->position);
        point->normal = concealed3(point->normal);
        point->u = concealed(point->u);
        point->v = concealed(point->v);
        point->time = concealed(point->time);
        point->geometric_normal = concealed3(point->geometric_normal);
        point->wo = concealed3(point->wo);
        point->primitive = concealed_word(point->primitive);
        point->object = concealed_word(point->object);
        point->shader = concealed_word(point->shader);
        point->ray_flags = concealed_word(point->ray_flags);
        point->backfacing = concealed_word(point->backfacing);
        point->footprint = concealed(point->footprint);
        if (HAS(scene, FEATURE_CURVES | FEATURE_POINTS)) { /* Else it is often a constant. */
            point->kind = concealed_word(point->kind);
        }
    }
}

#endif

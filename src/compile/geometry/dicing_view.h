/* What measures a subdivision surface's edges: the camera, the dicing camera, or a fixed length. */
#ifndef CLEAVE_COMPILE_GEOMETRY_DICING_VIEW_H
#define CLEAVE_COMPILE_GEOMETRY_DICING_VIEW_H

#include "compile/context.h"

/* It has no padding, so that it can be hashed. */
typedef struct DicingView {
    Transform to_camera;    /* From the mesh's space. */
    float low[2], high[2];  /* The picture's edges on the view plane. */
    float facet;            /* The angle that an edge should span, or its fixed length. */
    float offscreen_growth; /* Of the facet, for a unit of distance from the picture. */
    uint type;
} DicingView;

DicingView dicing_view(const Compiler *compiler, const Geometry *mesh, uint object);

/* The length that an edge should have at a point of the camera's space. */
float facet_length(const DicingView *view, Vec3 seen);

/* Into how many parts an edge of the mesh should be cut; it is not rounded. */
float edge_facets(const DicingView *view, Vec3 a, Vec3 b);

#endif

/* What the BVH knows of a curve's segment without reading its vertices. */
#ifndef CLEAVE_COMPILE_BVH_CURVE_H
#define CLEAVE_COMPILE_BVH_CURVE_H

#include "compiled/scene.h"

/* Fills in a, b and c for `primitive->primitive`, as kernel/data/bvh.h describes. */
void pack_curve_segment(const CompiledScene *out, const Shape *shape, BvhPrimitive *prim);

/* Likewise for one of the segment's straight pieces. */
void pack_curve_piece(const CompiledScene *out, uint piece, BvhPrimitive *prim);

Bounds curve_piece_bounds(const BvhPrimitive *prim);

#endif

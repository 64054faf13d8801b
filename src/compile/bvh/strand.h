/* What the tree knows of a curve's segment without reading its vertices. */
#ifndef CLEAVE_COMPILE_BVH_STRAND_H
#define CLEAVE_COMPILE_BVH_STRAND_H

#include "compile/compiled.h"

/* Fills in a, b and c for `item->primitive`, as kernel/data/bvh.h describes. */
void describe_segment(const CompiledScene *out, const Shape *shape, BvhItem *item);

#endif

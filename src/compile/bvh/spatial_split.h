/* Cutting a primitive's box in two, for Embree's spatial splits. */
#ifndef CLEAVE_COMPILE_BVH_SPATIAL_SPLIT_H
#define CLEAVE_COMPILE_BVH_SPATIAL_SPLIT_H

#include "compile/bvh/embree.h"

/* Gives the bounds of what lies in `piece` below and above a plane. `list` is the BuildList. */
void split_primitive(const struct RTCBuildPrimitive *piece, unsigned axis, float position,
                     struct RTCBounds *below, struct RTCBounds *above, void *list);

#endif

/* Cuts space into the regions of the world's guide. */
#ifndef CLEAVE_COMPILE_LIGHT_REGIONS_H
#define CLEAVE_COMPILE_LIGHT_REGIONS_H

#include "compile/light/visibility.h"

enum { POINTS_PER_REGION = 16 }; /* Fewer than this are not parted. */

/* Builds a complete k-d tree over the points of spans[1], and reorders them. Node i has the
 * children 2i and 2i + 1; `splits` takes 2^depth nodes, and `spans` twice as many. */
void cut_regions(PointSpan *spans, uint depth, RegionSplit *splits);

#endif

/* Starting Embree, which chooses the splits of BVHs, and its errors. */
#ifndef CLEAVE_COMPILE_BVH_EMBREE_H
#define CLEAVE_COMPILE_BVH_EMBREE_H

#include "base/error.h"

#if EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

/* `threads` is for building BVHs; 0 is every core. */
RTCDevice embree_start(int threads, Error *error);

/* Fails if any call on this thread has since the last check. */
bool embree_check(RTCDevice device, Error *error);

#endif

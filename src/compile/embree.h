/* Starting Embree, and its errors. */
#ifndef CLEAVE_COMPILE_EMBREE_H
#define CLEAVE_COMPILE_EMBREE_H

#include "base/error.h"
#include "kernel/native/tracer.h"

/* `threads` is for building trees; 0 is every core. */
RTCDevice embree_start(int threads, Error *error);

/* Fails if any call on this thread has since the last check. */
bool embree_check(RTCDevice device, Error *error);

#endif

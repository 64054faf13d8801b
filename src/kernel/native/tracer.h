/* A scene in Embree, and the differences between Embree 3 and 4. Plain C, for the host too. */
#ifndef CLEAVE_KERNEL_NATIVE_TRACER_H
#define CLEAVE_KERNEL_NATIVE_TRACER_H

#include "kernel/data/scalars.h"

#if EMBREE_VERSION >= 4
#include <embree4/rtcore.h>

typedef struct RTCRayQueryContext EmbreeContext;
#define EMBREE_FILTER_FLAG RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS

static inline void embree_intersect(RTCScene scene, EmbreeContext *context,
                                    RTCFilterFunctionN filter, struct RTCRayHit *both)
{
    struct RTCIntersectArguments arguments;
    rtcInitRayQueryContext(context);
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    arguments.context = context;
    arguments.filter = filter;
    rtcIntersect1(scene, both, &arguments);
}

static inline void embree_occluded(RTCScene scene, EmbreeContext *context,
                                   RTCFilterFunctionN filter, struct RTCRay *ray)
{
    struct RTCOccludedArguments arguments;
    rtcInitRayQueryContext(context);
    rtcInitOccludedArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    arguments.context = context;
    arguments.filter = filter;
    rtcOccluded1(scene, ray, &arguments);
}
#else
#include <embree3/rtcore.h>

typedef struct RTCIntersectContext EmbreeContext;
#define EMBREE_FILTER_FLAG RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION

static inline void embree_intersect(RTCScene scene, EmbreeContext *context,
                                    RTCFilterFunctionN filter, struct RTCRayHit *both)
{
    rtcInitIntersectContext(context);
    context->filter = filter;
    rtcIntersect1(scene, context, both);
}

static inline void embree_occluded(RTCScene scene, EmbreeContext *context,
                                   RTCFilterFunctionN filter, struct RTCRay *ray)
{
    rtcInitIntersectContext(context);
    context->filter = filter;
    rtcOccluded1(scene, context, ray);
}
#endif

/* What a hit needs of its object, packed close for the cache. */
typedef struct EmbreeObject {
    uint first_primitive;
    uint flags; /* Visibility, and ITEM_SEE_THROUGH if any of its primitives is. */
} EmbreeObject;

/* A geometry's or an instance's number in `root` is its object's. */
typedef struct EmbreeScene {
    RTCScene root;
    EmbreeObject *objects;
} EmbreeScene;

#endif

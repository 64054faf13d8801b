/* The arguments that every kernel takes, generated from the list of arrays. */
#ifndef CLEAVE_KERNEL_OPENCL_ARGUMENTS_H
#define CLEAVE_KERNEL_OPENCL_ARGUMENTS_H

#include "kernel/data/launch.h"
#include "kernel/film/pixel_order.h"
#include "kernel/scene.h"

#if PAGES == 1
#define EACH_PAGE(X, type, name) X(type, name##_0)
#else
#define EACH_PAGE(X, type, name) \
    X(type, name##_0)            \
    X(type, name##_1)            \
    X(type, name##_2)            \
    X(type, name##_3) X(type, name##_4) X(type, name##_5) X(type, name##_6) X(type, name##_7)
#endif

#define WHOLE_PARAMETER(type, name) , GLOBAL const type *restrict name
#define PAGED_PARAMETER(type, name) EACH_PAGE(WHOLE_PARAMETER, type, name)
#define WHOLE_VALUE(type, name) name,
#define PAGED_VALUE(type, name) {EACH_PAGE(WHOLE_VALUE, type, name)},

#define SCENE_PARAMETERS \
    CONSTANT const Params *params SCENE_ARRAYS(WHOLE_PARAMETER, PAGED_PARAMETER)
#define SCENE_VALUES params, SCENE_ARRAYS(WHOLE_VALUE, PAGED_VALUE)

#define PATH_PARAMETERS                                                                  \
    SCENE_PARAMETERS, GLOBAL FilmSum *restrict film, GLOBAL const uint *restrict pixels, \
        GLOBAL uint4 *restrict records, GLOBAL uint *restrict queues,                    \
        GLOBAL Counters *restrict counters, GLOBAL uint *restrict tile_cache, const Launch launch

/* Declares `scene` from PATH_PARAMETERS. */
#define OPEN_SCENE                                                                \
    const KernelScene scene_value = {SCENE_VALUES film, launch.tile, tile_cache}; \
    const KernelScene *const scene = &scene_value

typedef struct WorkItem {
    uint pixel, sample;
} WorkItem;

/* A pixel's samples are neighbours, so the rays of a work-group start out alike. */
INLINE WorkItem work_item(const Launch launch, GLOBAL const uint *pixels, uint index)
{
    const uint place = launch.work.first_pixel + index / launch.work.sample_count;
    const WorkItem item = {launch.has_pixel_list ? pixels[place] : tile_pixel(launch.tile, place),
                           launch.work.first_sample + index % launch.work.sample_count};
    return item;
}

#endif

/* Splits emitters in two, for building trees from the top down. */
#ifndef CLEAVE_COMPILE_LIGHT_PARTITION_H
#define CLEAVE_COMPILE_LIGHT_PARTITION_H

#include "compile/light/emitters.h"

typedef enum PartitionGoal {
    PARTITION_FOR_SAMPLING, /* Each part should be like one light. */
    PARTITION_FOR_RAYS      /* Few rays should meet each part's box. */
} PartitionGoal;

Bounds emitter_bounds(const Emitter *emitter);

float bounds_half_area(Bounds bounds);

/* Reorders two or more emitters into two runs, and gives the length of the first. */
size_t partition_emitters(Emitter *emitters, size_t count, PartitionGoal goal);

#endif

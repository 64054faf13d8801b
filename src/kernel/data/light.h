/* Lights, the tree that chooses among them, and the map that samples the world. */
#ifndef CLEAVE_KERNEL_DATA_LIGHT_H
#define CLEAVE_KERNEL_DATA_LIGHT_H

#include "kernel/data/scalars.h"

typedef struct ALIGNED LightData {
    uint type;
} LightData;

typedef struct ALIGNED LightNode {
    uint child;
} LightNode;

typedef struct ALIGNED WorldCell {
    float share[4];
} WorldCell;

#endif

/* Writing the quadtrees of WorldCell. */
#ifndef CLEAVE_COMPILE_LIGHT_WORLD_MAP_H
#define CLEAVE_COMPILE_LIGHT_WORLD_MAP_H

#include "kernel/data/light.h"

#include <math.h>

/* The probability of one square of the grid that is 2^levels wide. */
static inline float *map_probability(WorldCell *map, uint levels, uint x, uint y)
{
    return &map[world_cell_index(levels - 1, x / 2, y / 2)].share[x % 2 + 2 * (y % 2)];
}

/* Fills the coarser levels from the finest. */
static inline void map_sum_upwards(WorldCell *map, uint levels)
{
    for (uint level = levels - 1; level > 0; level--) {
        for (uint i = 0; i < 1U << (2 * level); i++) {
            const float *parts = map[world_cell_index(level, 0, 0) + i].share;
            *map_probability(map, level, i % (1U << level), i >> level) =
                parts[0] + parts[1] + parts[2] + parts[3];
        }
    }
}

/* The part of the world's samples that go to a sky's sun, given the light that is expected of it
 * and of the rest. A small patch of sunlight is easily missed, and very noisy if it is starved. */
static inline float sun_sample_probability(double sun, double rest)
{
    return (float)fmin(fmax(sun / (sun + rest), 0.3), 0.9);
}

#endif

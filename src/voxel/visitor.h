/* How a voxel grid is handed over, a node at a time, so that no reader holds all of it.
 *
 * A grid is a tree of OpenVDB's shape (Museth 2013, "VDB: High-Resolution Sparse Volumes with
 * Dynamic Topology"): leaves of 8^3 voxels, and tiles, which are larger cubes of one value. A
 * voxel's value lies at its whole-numbered index. */
#ifndef CLEAVE_VOXEL_VISITOR_H
#define CLEAVE_VOXEL_VISITOR_H

#include <stdbool.h>
#include <stdint.h>

enum { GRID_LEAF_SIDE = 8, GRID_LEAF_VOXELS = 512, GRID_MAX_COMPONENTS = 4 };

typedef struct GridHeader {
    double to_object[3][4];                /* From indices, as three rows. */
    float background[GRID_MAX_COMPONENTS]; /* The value wherever no node gives one. */
    int32_t low[3], high[3]; /* The first and last active indices; crossed if there are none. */
    uint64_t leaf_count;
    int32_t components;
    int32_t is_level_set; /* Its values are distances to a surface, negative inside. */
} GridHeader;

/* Each function returns false to stop. Without `leaf` and `tile`, no value is read. */
typedef struct GridVisitor {
    void *context;
    bool (*begin)(void *context, const GridHeader *header);
    /* `origin` is a multiple of the side. Components are the fastest, then x, y and z. */
    bool (*leaf)(void *context, const int32_t origin[3], const float *values);
    bool (*tile)(void *context, const int32_t origin[3], int32_t side, const float *value);
} GridVisitor;

#endif

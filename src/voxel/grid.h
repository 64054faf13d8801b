/* A named voxel grid as a scene holds it: in memory, or still in its .vdb file. */
#ifndef CLEAVE_VOXEL_GRID_H
#define CLEAVE_VOXEL_GRID_H

#include "base/array.h"
#include "base/transform.h"
#include "voxel/visitor.h"

/* Along one axis: how many voxels a grid may span, and how large an index may be. */
enum { GRID_MAX_SPAN = 1 << 19, GRID_MAX_INDEX = 1 << 30 };

typedef struct Grid {
    char *name; /* What shaders call it. */
    GridHeader header;
    char *path, *source; /* Its file and its name there; NULL if it is in memory. */
    /* `values` is a box of voxels from index zero, of this size; or else a leaf for each three
     * `origins`, which are signed. Components are the fastest, then x, y and z. */
    uint32_t size[3];
    UintArray origins;
    FloatArray values;
} Grid;

typedef ARRAY(Grid) GridArray;

/* Checks a grid that is in memory, and completes its header. The caller has set the components and
 * the background. */
bool grid_complete(Grid *grid, const Transform *to_object, Error *error);

/* Fills the header of a grid that is in a file. No value is read. */
bool grid_read_header(Grid *grid, Error *error);

/* A visitor's function that returns false must have filled `error`. */
bool grid_visit(const Grid *grid, const GridVisitor *visitor, Error *error);

/* Changes when the grid's file does. */
uint64_t grid_file_stamp(const Grid *grid);

bool grid_is_empty(const GridHeader *header);

/* The map from indices that count from `origin`. */
Transform grid_to_object(const GridHeader *header, const int32_t origin[3]);

/* The box around its active voxels and `margin` more on each side, in the space that `from_object`
 * leads to. */
Bounds grid_bounds(const GridHeader *header, float margin, const Transform *from_object);

void grid_release(Grid *grid);

#endif

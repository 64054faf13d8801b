/* Checks voxel grids, and walks them wherever they are held. */
#include "voxel/grid.h"

#include "base/filesystem.h"
#include "base/hash.h"
#include "voxel/vdb.h"

#define REFUSE(error, ...) FAIL(error, CLEAVE_ERROR_INPUT, __VA_ARGS__)

/* Beyond these, a voxel's side or place overflows a float once it is squared. */
#define MIN_VOXEL 1e-12
#define MAX_LENGTH 1e12

bool grid_is_empty(const GridHeader *header)
{
    return header->low[0] > header->high[0] || header->low[1] > header->high[1] ||
           header->low[2] > header->high[2];
}

Transform grid_to_object(const GridHeader *header, const int32_t origin[3])
{
    Transform map;
    for (int row = 0; row < 3; row++) {
        double offset = header->to_object[row][3];
        for (int axis = 0; axis < 3; axis++) {
            map.m[row][axis] = (float)header->to_object[row][axis];
            offset += header->to_object[row][axis] * origin[axis];
        }
        map.m[row][3] = (float)offset;
    }
    return map;
}

Bounds grid_bounds(const GridHeader *header, float margin, const Transform *from_object)
{
    if (grid_is_empty(header)) {
        return bounds_empty();
    }
    const Transform to_object = grid_to_object(header, header->low);
    const Transform map = transform_multiply(from_object, &to_object);
    const Vec3 span = {(float)(header->high[0] - header->low[0]),
                       (float)(header->high[1] - header->low[1]),
                       (float)(header->high[2] - header->low[2])};
    return transform_bounds(&map, bounds_widen((Bounds){{0, 0, 0}, span}, margin));
}

static bool check_header(const GridHeader *header, Error *error)
{
    if (grid_is_empty(header)) {
        return true;
    }
    for (int axis = 0; axis < 3; axis++) {
        const int64_t span = (int64_t)header->high[axis] - header->low[axis] + 1;
        if (span > GRID_MAX_SPAN || header->low[axis] < -GRID_MAX_INDEX ||
            header->high[axis] > GRID_MAX_INDEX) {
            return REFUSE(error,
                          "its voxels run from %d to %d along %c; the limits are a span of %d and "
                          "indices of +-%d",
                          header->low[axis], header->high[axis], 'x' + axis, GRID_MAX_SPAN,
                          GRID_MAX_INDEX);
        }
    }
    const Transform map = grid_to_object(header, header->low);
    bool is_usable = cbrt(fabs(transform_determinant(&map))) >= MIN_VOXEL;
    for (int i = 0; i < 12; i++) {
        is_usable &= fabsf(map.m[i / 4][i % 4]) <= MAX_LENGTH;
    }
    return is_usable || REFUSE(error, "its transform is flat, huge or not a number");
}

static size_t leaves_along(const Grid *grid, int axis)
{
    return ((size_t)grid->size[axis] + GRID_LEAF_SIDE - 1) / GRID_LEAF_SIDE;
}

static bool complete_box(Grid *grid, Error *error)
{
    const uint32_t *size = grid->size;
    if (MAX(size[0], MAX(size[1], size[2])) > GRID_MAX_SPAN) {
        return REFUSE(error, "its size is %u x %u x %u, but the limit of a side is %d", size[0],
                      size[1], size[2], GRID_MAX_SPAN);
    }
    const size_t wanted = (size_t)size[0] * size[1] * size[2] * (size_t)grid->header.components;
    for (int axis = 0; axis < 3; axis++) {
        grid->header.low[axis] = 0;
        grid->header.high[axis] = wanted ? (int32_t)size[axis] - 1 : -1;
    }
    grid->header.leaf_count = leaves_along(grid, 0) * leaves_along(grid, 1) * leaves_along(grid, 2);
    return grid->values.count == wanted ||
           REFUSE(error, "%zu values are given, but %zu are needed", grid->values.count, wanted);
}

static bool complete_leaves(Grid *grid, Error *error)
{
    GridHeader *header = &grid->header;
    header->leaf_count = grid->origins.count / 3;
    const size_t wanted = header->leaf_count * GRID_LEAF_VOXELS * (size_t)header->components;
    if (grid->origins.count % 3 || grid->values.count != wanted) {
        return REFUSE(error, "%zu values are given, but %zu numbers of origins need %zu",
                      grid->values.count, grid->origins.count, wanted);
    }
    for (size_t i = 0; i < grid->origins.count; i++) {
        if (grid->origins.items[i] % GRID_LEAF_SIDE) {
            return REFUSE(error, "the origin of leaf %zu is not a multiple of 8", i / 3);
        }
    }
    return true;
}

/* Voxels that hold the background count as inactive. */
static void find_active_bounds(Grid *grid)
{
    GridHeader *header = &grid->header;
    const size_t components = (size_t)header->components;
    for (int axis = 0; axis < 3; axis++) {
        header->low[axis] = INT32_MAX;
        header->high[axis] = INT32_MIN;
    }
    for (size_t i = 0; i < grid->values.count; i++) {
        if (grid->values.items[i] == header->background[components > 1 ? i % components : 0]) {
            continue;
        }
        const size_t voxel = components > 1 ? i / components : i;
        const uint32_t *origin = grid->origins.items + voxel / GRID_LEAF_VOXELS * 3;
        for (int axis = 0; axis < 3; axis++) {
            const int32_t index = (int32_t)origin[axis] + (int32_t)(voxel >> (3 * axis) & 7);
            header->low[axis] = MIN(header->low[axis], index);
            header->high[axis] = MAX(header->high[axis], index);
        }
    }
}

/* The leaf of a box at `origin`, with the background where it juts out. */
static void cut_leaf(const Grid *grid, const int32_t origin[3], float *values)
{
    const size_t components = (size_t)grid->header.components;
    for (size_t i = 0; i < GRID_LEAF_VOXELS; i++) {
        const size_t x = (size_t)origin[0] + (i & 7);
        const size_t y = (size_t)origin[1] + (i >> 3 & 7);
        const size_t z = (size_t)origin[2] + (i >> 6);
        const bool is_inside = x < grid->size[0] && y < grid->size[1] && z < grid->size[2];
        const float *value =
            is_inside
                ? grid->values.items + (x + grid->size[0] * (y + grid->size[1] * z)) * components
                : grid->header.background;
        for (size_t k = 0; k < components; k++) {
            *values++ = value[k];
        }
    }
}

bool grid_complete(Grid *grid, const Transform *to_object, Error *error)
{
    for (int i = 0; i < 12; i++) {
        grid->header.to_object[i / 4][i % 4] = to_object->m[i / 4][i % 4];
    }
    if (!(grid->origins.count ? complete_leaves : complete_box)(grid, error)) {
        return false;
    }
    if (grid->origins.count) {
        find_active_bounds(grid);
    }
    return check_header(&grid->header, error);
}

typedef struct HeaderCheck {
    GridHeader *header;
    Error *error;
} HeaderCheck;

static bool keep_header(void *context, const GridHeader *header)
{
    const HeaderCheck *check = context;
    *check->header = *header;
    return check_header(header, check->error);
}

bool grid_read_header(Grid *grid, Error *error)
{
    HeaderCheck check = {.header = &grid->header, .error = error};
    return vdb_read(grid->path, grid->source, &(GridVisitor){&check, keep_header, NULL, NULL},
                    error);
}

static bool visit_memory(const Grid *grid, const GridVisitor *visitor)
{
    const size_t floats = GRID_LEAF_VOXELS * (size_t)grid->header.components;
    bool ok = visitor->begin(visitor->context, &grid->header);
    for (size_t i = 0; ok && i < grid->header.leaf_count; i++) {
        if (grid->origins.count) {
            ok = visitor->leaf(visitor->context, (const int32_t *)grid->origins.items + 3 * i,
                               grid->values.items + i * floats);
            continue;
        }
        const size_t row = i / leaves_along(grid, 0);
        const int32_t origin[3] = {(int32_t)(i % leaves_along(grid, 0)) * GRID_LEAF_SIDE,
                                   (int32_t)(row % leaves_along(grid, 1)) * GRID_LEAF_SIDE,
                                   (int32_t)(row / leaves_along(grid, 1)) * GRID_LEAF_SIDE};
        float values[GRID_LEAF_VOXELS * GRID_MAX_COMPONENTS];
        cut_leaf(grid, origin, values);
        ok = visitor->leaf(visitor->context, origin, values);
    }
    return ok;
}

bool grid_visit(const Grid *grid, const GridVisitor *visitor, Error *error)
{
    return grid->path ? vdb_read(grid->path, grid->source, visitor, error)
                      : visit_memory(grid, visitor);
}

uint64_t grid_file_stamp(const Grid *grid)
{
    uint64_t stamp = 0;
    FileStatus file;
    if (grid->path && file_status(grid->path, &file)) {
        const uint64_t marks[] = {file.inode, file.size, (uint64_t)file.modified};
        HASH_VALUE(&stamp, marks);
    }
    return stamp;
}

void grid_release(Grid *grid)
{
    memory_free(grid->name);
    memory_free(grid->path);
    memory_free(grid->source);
    ARRAY_FREE(&grid->origins);
    ARRAY_FREE(&grid->values);
    *grid = (Grid){0};
}

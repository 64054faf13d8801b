/* Finds the corners that share a UV value, by sorting those of each vertex. */
#include "compile/mesh/seams.h"

#include <stdlib.h>

/* Blender's, along each axis. */
#define CLOSE_UV 1e-4f

/* How far back a close value is sought, which keeps the time linear at a pole. */
enum { MAX_LOOK_BACK = 16 };

typedef struct MapCorner {
    uint64_t fan; /* Twice the vertex, and one more if the polygon counts as mirrored. */
    float uv[2];
    uint32_t corner;
} MapCorner;

static int by_fan_and_uv(const void *first, const void *second)
{
    const MapCorner *a = first;
    const MapCorner *b = second;
    const int axis = a->uv[0] == b->uv[0];
    return a->fan != b->fan ? (a->fan > b->fan) - (a->fan < b->fan)
                            : (a->uv[axis] > b->uv[axis]) - (a->uv[axis] < b->uv[axis]);
}

static bool is_mirrored(const float *uvs, size_t corners)
{
    float area = 0;
    for (size_t i = 0, last = corners - 1; i < corners; last = i++) {
        area += (uvs[2 * last] - uvs[2 * i]) * (uvs[2 * last + 1] + uvs[2 * i + 1]);
    }
    return area < 0;
}

static void list_corners(const Geometry *mesh, const float *uvs, MapCorner *corners)
{
    for (size_t face = 0, i = 0; face < mesh->face_sizes.count; face++) {
        const size_t size = mesh->face_sizes.items[face];
        const bool side = mesh->subdivision_levels && is_mirrored(uvs + 2 * i, size);
        for (const size_t end = i + size; i < end; i++) {
            corners[i] = (MapCorner){2 * (uint64_t)mesh->corners.items[i] + side,
                                     {uvs[2 * i], uvs[2 * i + 1]},
                                     (uint32_t)i};
        }
    }
}

bool mesh_append_shared_corners(const Geometry *mesh, const float *uvs, UintArray *shared,
                                Error *error)
{
    const size_t count = mesh->corners.count;
    const size_t first = shared->count;
    MapCorner *sorted = NEW(MapCorner, count, error);
    if (!sorted || !ARRAY_RESIZE(shared, first + count, error)) {
        memory_free(sorted);
        return false;
    }
    list_corners(mesh, uvs, sorted);
    qsort(sorted, count, sizeof *sorted, by_fan_and_uv);
    const float tolerance = mesh->subdivision_levels ? CLOSE_UV : 0;
    uint32_t *leaders = shared->items + first;
    for (size_t i = 0; i < count; i++) {
        const MapCorner *own = &sorted[i];
        leaders[own->corner] = own->corner;
        for (size_t back = 1; back <= MIN(i, MAX_LOOK_BACK) && (own - back)->fan == own->fan;
             back++) {
            const MapCorner *other = own - back;
            if (fabsf(own->uv[0] - other->uv[0]) <= tolerance &&
                fabsf(own->uv[1] - other->uv[1]) <= tolerance) {
                leaders[own->corner] = leaders[other->corner];
                break;
            }
        }
    }
    memory_free(sorted);
    return true;
}

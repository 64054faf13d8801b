/* Applies a Catmull-Clark step, or its limit, to the corners of a UV map. */
#include "compile/mesh/smooth_uv.h"

/* What the corners around one vertex, or on the two sides of one edge, have in common. */
typedef struct UvStencil {
    float first[2]; /* A vertex's UV, or the middle of an edge's, as its first corner has it. */
    float to_centres[2], to_edges[2]; /* Sums of offsets. */
    uint32_t corners;
    bool is_seam;
} UvStencil;

static void join(UvStencil *stencil, int axis, float value, float centre)
{
    stencil->corners += axis == 0;
    stencil->first[axis] = stencil->corners == 1 ? value : stencil->first[axis];
    stencil->is_seam |= value != stencil->first[axis];
    stencil->to_centres[axis] += centre - value;
}

static void gather_face(const Geometry *mesh, const MeshEdges *topology, const float *uvs,
                        size_t first, size_t size, UvStencil *vertices, UvStencil *edges)
{
    float centre[2] = {0};
    for (size_t i = 0; i < 2 * size; i++) {
        centre[i % 2] += uvs[2 * first + i] / (float)size;
    }
    for (size_t corner = first; corner < first + size; corner++) {
        const size_t next = first + (corner - first + 1) % size;
        const uint32_t edge = topology->after_corner.items[corner];
        UvStencil *start = &vertices[mesh->corners.items[corner]];
        UvStencil *end = &vertices[mesh->corners.items[next]];
        for (int axis = 0; axis < 2; axis++) {
            const float a = uvs[2 * corner + (size_t)axis];
            const float b = uvs[2 * next + (size_t)axis];
            join(start, axis, a, centre[axis]);
            join(&edges[edge], axis, (a + b) / 2, centre[axis]);
            start->to_edges[axis] += (b - a) / 4; /* Each edge is met twice. */
            end->to_edges[axis] += (a - b) / 4;
        }
        if (topology->edges.items[edge].faces != 2) {
            start->is_seam = end->is_seam = edges[edge].is_seam = true;
        }
    }
}

static void move_corner(const UvStencil *vertex, bool is_limit, float *uv)
{
    const float n = (float)vertex->corners;
    for (int axis = 0; axis < 2 && !vertex->is_seam; axis++) {
        uv[axis] += is_limit
                        ? 4 * (vertex->to_centres[axis] + vertex->to_edges[axis]) / (n * (n + 5))
                        : (vertex->to_centres[axis] + 2 * vertex->to_edges[axis]) / (n * n);
    }
}

static void move_middle(const UvStencil *edge, float *uv)
{
    for (int axis = 0; axis < 2 && !edge->is_seam; axis++) {
        uv[axis] += edge->to_centres[axis] / 4;
    }
}

bool smooth_uv_map(const Geometry *mesh, const MeshEdges *topology, bool is_limit,
                   const float *from, float *to, Error *error)
{
    const size_t vertex_count = geometry_domain_size(mesh, DOMAIN_VERTEX);
    UvStencil *vertices = NEW(UvStencil, vertex_count + topology->edges.count, error);
    if (!vertices) {
        return false;
    }
    UvStencil *edges = vertices + vertex_count;
    const uint32_t *sizes = mesh->face_sizes.items;
    for (size_t face = 0, first = 0; face < mesh->face_sizes.count; first += sizes[face++]) {
        gather_face(mesh, topology, from, first, sizes[face], vertices, edges);
    }
    const uint32_t *after = topology->after_corner.items;
    for (size_t face = 0, first = 0; face < mesh->face_sizes.count; first += sizes[face++]) {
        for (size_t i = first; i < first + sizes[face]; i++) {
            move_corner(&vertices[mesh->corners.items[i]], is_limit, to + (is_limit ? 2 : 8) * i);
            if (!is_limit) {
                move_middle(&edges[after[i]], to + 8 * i + 2);
                move_middle(&edges[after[i > first ? i - 1 : i + sizes[face] - 1]], to + 8 * i + 6);
            }
        }
    }
    memory_free(vertices);
    return true;
}

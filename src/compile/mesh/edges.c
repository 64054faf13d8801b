/* Numbers the edges of a polygon mesh, and counts the polygons on each. */
#include "compile/mesh/edges.h"

/* An open hash table of edge numbers, each plus one so that zero is a free slot. */
typedef struct EdgeTable {
    uint32_t *slots;
    int bits;
} EdgeTable;

static uint32_t *slot_of(EdgeTable table, const MeshEdges *edges, MeshEdge edge)
{
    const uint64_t key = (uint64_t)edge.ends[0] << 32 | edge.ends[1];
    for (uint64_t i = key * 0x9e3779b97f4a7c15U >> (64 - table.bits);; i++) {
        uint32_t *slot = &table.slots[i & ((UINT64_C(1) << table.bits) - 1)];
        if (!*slot || (edges->edges.items[*slot - 1].ends[0] == edge.ends[0] &&
                       edges->edges.items[*slot - 1].ends[1] == edge.ends[1])) {
            return slot;
        }
    }
}

bool mesh_edges_find(const Geometry *mesh, MeshEdges *edges, Error *error)
{
    EdgeTable table = {.bits = 4};
    while ((size_t)1 << table.bits < mesh->corners.count + mesh->corners.count / 4) {
        table.bits++;
    }
    table.slots = NEW(uint32_t, (size_t)1 << table.bits, error);
    bool ok = table.slots && ARRAY_RESIZE(&edges->after_corner, mesh->corners.count, error);
    size_t first = 0;
    for (size_t face = 0; ok && face < mesh->face_sizes.count; face++) {
        const size_t size = mesh->face_sizes.items[face];
        for (size_t i = 0; ok && i < size; i++) {
            const uint32_t from = mesh->corners.items[first + i];
            const uint32_t to = mesh->corners.items[first + (i + 1) % size];
            const MeshEdge edge = {{MIN(from, to), MAX(from, to)}, 0};
            uint32_t *slot = slot_of(table, edges, edge);
            ok = *slot || ARRAY_PUSH(&edges->edges, edge, error);
            if (ok) {
                *slot = *slot ? *slot : (uint32_t)edges->edges.count;
                edges->edges.items[*slot - 1].faces++;
                edges->after_corner.items[first + i] = *slot - 1;
            }
        }
        first += size;
    }
    memory_free(table.slots);
    return ok;
}

void mesh_edges_release(MeshEdges *edges)
{
    ARRAY_FREE(&edges->edges);
    ARRAY_FREE(&edges->after_corner);
}

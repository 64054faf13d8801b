/* The edges of a polygon mesh. */
#ifndef CLEAVE_COMPILE_MESH_EDGES_H
#define CLEAVE_COMPILE_MESH_EDGES_H

#include "scene/geometry.h"

typedef struct MeshEdge {
    uint32_t ends[2];
    uint32_t faces; /* How many polygons have it. */
} MeshEdge;

typedef struct MeshEdges {
    ARRAY(MeshEdge) edges;
    UintArray after_corner; /* For each corner, the edge from it to the next of its polygon. */
} MeshEdges;

/* `edges` must be zeroed. Release it even after a failure. */
bool mesh_edges_find(const Geometry *mesh, MeshEdges *edges, Error *error);
void mesh_edges_release(MeshEdges *edges);

#endif

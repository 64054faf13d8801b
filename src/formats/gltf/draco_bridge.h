/* A C interface to the Draco library, which has only a C++ one. */
#ifndef CLEAVE_FORMATS_GLTF_DRACO_BRIDGE_H
#define CLEAVE_FORMATS_GLTF_DRACO_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh {
    void *decoded;
    size_t vertex_count, triangle_count;
} DracoMesh;

/* False for data that is damaged, or too large for memory. Close the mesh either way. */
bool draco_mesh_open(DracoMesh *mesh, const uint8_t *bytes, size_t size);
void draco_mesh_close(DracoMesh *mesh);

void draco_mesh_indices(const DracoMesh *mesh, uint32_t *indices);

/* Integers are divided by `unit`. False if no attribute has that id and that many components. */
bool draco_mesh_attribute(const DracoMesh *mesh, size_t id, int components, float unit,
                          float *values);

#ifdef __cplusplus
}
#endif

#endif

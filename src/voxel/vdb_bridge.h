/* The table of libcleave-vdb, which reads .vdb files with OpenVDB. */
#ifndef CLEAVE_VOXEL_VDB_BRIDGE_H
#define CLEAVE_VOXEL_VDB_BRIDGE_H

#include "voxel/visitor.h"

#include <stddef.h>

/* A file that the caller has open. `read` gives all of the bytes or fails. */
typedef struct VdbFile {
    void *handle;
    uint64_t size;
    bool (*read)(void *handle, uint64_t offset, void *bytes, size_t count);
    char problem[256]; /* Why a call failed; empty if the caller's own function stopped it. */
} VdbFile;

/* `components` is 0 for a type that cannot be rendered. Returns false to stop. */
typedef bool (*VdbListener)(void *context, const char *name, const char *type, int components);

typedef struct VdbBridge {
    bool (*list)(VdbFile *file, VdbListener listener, void *context);
    bool (*read)(VdbFile *file, const char *name, const GridVisitor *visitor);
} VdbBridge;

#endif

/* OpenVDB's files. Errors name the file and the grid. */
#ifndef CLEAVE_VOXEL_VDB_H
#define CLEAVE_VOXEL_VDB_H

#include "base/error.h"
#include "voxel/vdb_bridge.h"

/* A listener or a visitor that returns false must have filled `error`. */
bool vdb_list(const char *path, VdbListener listener, void *context, Error *error);

/* Reads the first grid of that name. */
bool vdb_read(const char *path, const char *name, const GridVisitor *visitor, Error *error);

#endif

/* Opens a .vdb file, and hands it to the bridge. */
#include "voxel/vdb.h"

#include "base/bridge.h"
#include "base/file.h"

static bool read_bytes(void *handle, uint64_t offset, void *bytes, size_t count)
{
    return fseeko(handle, (int64_t)offset, SEEK_SET) == 0 &&
           fread(bytes, 1, count, handle) == count;
}

static const VdbBridge *open_file(const char *path, VdbFile *file, Error *error)
{
    FileStatus status;
    FILE *stream = input_open(path, &status, error);
    if (!stream) {
        return NULL;
    }
    *file = (VdbFile){stream, status.size, read_bytes, ""};
    return bridge_open("vdb", "OpenVDB", error);
}

static bool close_file(const char *path, const char *name, VdbFile *file, bool ok, Error *error)
{
    if (file->handle) {
        (void)fclose(file->handle);
    }
    if (*file->problem) {
        error_set(error, CLEAVE_ERROR_INPUT, "%s", file->problem);
    }
    if (!ok && name && file->handle) {
        error_prefix(error, "the grid \"%s\": ", name);
    }
    if (!ok && file->handle) {
        error_prefix(error, "%s: ", path);
    }
    return ok;
}

bool vdb_list(const char *path, VdbListener listener, void *context, Error *error)
{
    VdbFile file = {0};
    const VdbBridge *bridge = open_file(path, &file, error);
    return close_file(path, NULL, &file, bridge && bridge->list(&file, listener, context), error);
}

bool vdb_read(const char *path, const char *name, const GridVisitor *visitor, Error *error)
{
    VdbFile file = {0};
    const VdbBridge *bridge = open_file(path, &file, error);
    return close_file(path, name, &file, bridge && bridge->read(&file, name, visitor), error);
}

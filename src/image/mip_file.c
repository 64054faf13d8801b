/* Reads parts of .tx files through OpenImageIO's cache of open files and decoded tiles. */
#include "image/mip_file.h"

#include "base/bridge.h"
#include "base/file.h"
#include "image/codec.h"

#include <string.h>

bool is_mip_file(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && (!strcmp(extension, ".tx") || !strcmp(extension, ".TX"));
}

static bool is_exr(const char *path)
{
    const size_t length = sizeof EXR_SIGNATURE - 1;
    ByteArray start = {0};
    const bool matches = file_read_part(path, 0, length, &start, NULL) && start.count == length &&
                         memcmp(start.items, EXR_SIGNATURE, length) == 0;
    ARRAY_FREE(&start);
    return matches;
}

bool mip_file_open(MipFile *file, const char *path, const Image *header)
{
    const OiioBridge *bridge = bridge_open("openimageio", "OpenImageIO", NULL);
    if (!bridge) {
        return false;
    }
    *file = (MipFile){.bridge = bridge, .path = path};
    OiioFile whole = {.format = is_exr(path) ? "openexr" : "tiff", .path = path};
    Image found = {0};
    const bool ok = bridge->open(&whole, &found) && found.width == header->width &&
                    found.height == header->height && found.channels == header->channels &&
                    found.type == header->type && bridge->open_levels(&whole, &file->levels);
    bridge->close(&whole);
    return ok;
}

bool mip_file_read(const MipFile *file, MipPlace corner, const Image *target, Error *error)
{
    OiioFile part = {.path = file->path};
    return file->bridge->read_part(&part, corner, target) ||
           FAIL(error, part.status, "%s: the file is damaged, or has changed during the render: %s",
                file->path, part.problem);
}

void mip_file_close(const MipFile *file)
{
    file->bridge->close_levels(&(OiioFile){.path = file->path});
}

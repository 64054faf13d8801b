/* Tells whether a file is one that a scene was read from, or will read. */
#include <cleave/scene.h>

#include "base/filesystem.h"
#include "formats/path.h"
#include "scene/scene.h"

#include <stdio.h>
#include <string.h>

static bool is_file(const char *path, const FileStatus *file)
{
    FileStatus status;
    return file_status(path, &status) && is_same_file(&status, file);
}

/* Where `pattern` has <UDIM> or <UVTILE>, tries in its place what the file's own name has there. */
static bool is_tile(const char *pattern, const char *path, const FileStatus *file)
{
    const char *token = strchr(path_base_name(pattern), '<');
    const char *after = token ? strchr(token, '>') : NULL;
    const char *name = path_base_name(path);
    const size_t before = token ? (size_t)(token - path_base_name(pattern)) : 0;
    if (!after || strlen(name) < before) {
        return false;
    }
    char tile[PATH_BYTES];
    const int length = (int)strspn(name + before, "0123456789uv_");
    for (int used = length; used >= (int)strlen("1001"); used--) {
        snprintf(tile, sizeof tile, "%.*s%.*s%s", (int)(token - pattern), pattern, used,
                 name + before, after + 1);
        if (is_file(tile, file)) {
            return true;
        }
    }
    return false;
}

static bool graph_uses_file(const ShaderGraph *graph, const char *path, const FileStatus *file)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const ShaderNode *node = &graph->nodes.items[i];
        const char *name =
            field_find(node->type->sockets, "filename") ? node_value(node, "filename")->text : NULL;
        if (name && (is_file(name, file) || is_tile(name, path, file))) {
            return true;
        }
    }
    return false;
}

bool cleave_scene_uses_file(const cleave_scene *scene, const char *path)
{
    FileStatus file;
    char real[PATH_BYTES];
    if (!scene || !path || !path_real(path, real) || !file_status(real, &file)) {
        return false;
    }
    bool is_used = false;
    for (size_t i = 0; !is_used && i < scene->sources.slot_count; i++) {
        is_used = scene->sources.slots[i].name && is_file(scene->sources.slots[i].name, &file);
    }
    for (size_t i = 0; !is_used && i < scene->shaders.count; i++) {
        is_used = graph_uses_file(&scene->shaders.items[i].graph, real, &file);
    }
    return is_used;
}

/* Reads an FBX file with Assimp, and turns its hierarchy of nodes into objects. */
#include "formats/assimp/assimp.h"

#include "formats/assimp/import.h"
#include "formats/mesh/polygons.h"
#include "formats/text.h"

#include <assimp/postprocess.h>
#include <limits.h>

static bool parse_file(AssimpImport *import)
{
    const char *path = import->model->path;
    ByteArray contents = {0};
    if (!text_read(path, &contents, import->error)) {
        return false;
    }
    const bool fits = contents.count && contents.count <= UINT_MAX;
    if (fits) {
        import->source = import->assimp->aiImportFileFromMemory(
            (const char *)contents.items, (unsigned)contents.count, aiProcess_ValidateDataStructure,
            "fbx");
    }
    ARRAY_FREE(&contents);
    return import->source ||
           FAIL(import->error, CLEAVE_ERROR_INPUT, "%s: %s", path,
                fits ? import->assimp->aiGetErrorString() : "the file is empty, or over 4 GiB");
}

static float get_metadata(const struct aiMetadata *metadata, const char *key, float absent)
{
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry entry = metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) == 0) {
            return entry.mType == AI_INT32    ? (float)*(const int32_t *)entry.mData
                   : entry.mType == AI_FLOAT  ? *(const float *)entry.mData
                   : entry.mType == AI_DOUBLE ? (float)*(const double *)entry.mData
                                              : absent;
        }
    }
    return absent;
}

/* FBX names its axes and its unit. This replaces the root's own transform, which only some versions
 * of Assimp set for that. */
static void read_axes(AssimpImport *import)
{
    static const struct {
        const char *axis, *sign;
        float usual_axis, direction;
    } rows[] = {{"CoordAxis", "CoordAxisSign", 0, 1},
                {"FrontAxis", "FrontAxisSign", 2, -1},
                {"UpAxis", "UpAxisSign", 1, 1}};
    const struct aiMetadata *metadata = import->source->mMetaData;
    import->metres = get_metadata(metadata, "UnitScaleFactor", 1) / 100;
    for (int row = 0; row < 3; row++) {
        const float axis = get_metadata(metadata, rows[row].axis, rows[row].usual_axis);
        const int column = axis == 1 || axis == 2 ? (int)axis : 0;
        import->root.m[row][column] =
            import->metres * rows[row].direction * get_metadata(metadata, rows[row].sign, 1);
    }
}

static bool add_node(AssimpImport *import, const struct aiNode *source, size_t parent)
{
    Scene *scene = import->scene;
    const FbxNode node = {.source = source,
                          .parent = parent,
                          .first_object = scene->objects.count,
                          .light = FBX_NONE};
    bool ok =
        name_map_set(&import->node_names, source->mName.data, import->nodes.count, import->error) &&
        ARRAY_PUSH(&import->nodes, node, import->error);
    for (unsigned i = 0; ok && i < source->mNumMeshes; i++) {
        ok = polygons_place(scene, source->mMeshes[i], source->mName.data, transform_identity(),
                            import->error);
    }
    return ok;
}

static bool add_nodes(AssimpImport *import)
{
    bool ok = add_node(import, import->source->mRootNode, FBX_NONE);
    for (size_t i = 0; ok && i < import->nodes.count; i++) {
        const struct aiNode *source = import->nodes.items[i].source;
        for (unsigned k = 0; ok && k < source->mNumChildren; k++) {
            ok = add_node(import, source->mChildren[k], i);
        }
    }
    return ok;
}

static void destroy_import(Animator *animator)
{
    AssimpImport *import = (AssimpImport *)animator;
    import->assimp->aiReleaseImport(import->source);
    ARRAY_FREE(&import->nodes);
    name_map_release(&import->node_names);
    memory_free(import);
}

/* Assimp counts time from an animation's start, which we take to be frame 1. */
static bool pose_scene(Animator *animator, float seconds, Error *error)
{
    AssimpImport *import = (AssimpImport *)animator;
    import->error = error;
    return import_pose(import, seconds - import->frame_length);
}

bool assimp_read(Model *model, Scene *scene, Error *error)
{
    const Assimp *assimp = assimp_open(error);
    if (!assimp) {
        error_prefix(error, "%s: ", model->path);
        return false;
    }
    AssimpImport *import = NEW(AssimpImport, 1, error);
    if (!import) {
        return false;
    }
    *import = (AssimpImport){.animator = {pose_scene, destroy_import},
                             .assimp = assimp,
                             .model = model,
                             .scene = scene,
                             .error = error,
                             .camera_node = FBX_NONE};
    bool ok = parse_file(import);
    if (ok) {
        read_axes(import);
        ok = import_meshes(import) && add_nodes(import) && import_stage(import) &&
             import_animations(import);
    }
    if (ok && !import_pose(import, 0)) {
        error_prefix(error, "%s: ", model->path);
        ok = false;
    }
    import->model = NULL;
    if (ok && import->frame_length > 0) {
        scene->animator = &import->animator;
    } else {
        destroy_import(&import->animator);
    }
    return ok;
}

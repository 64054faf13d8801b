/* Turns Assimp's meshes and node hierarchy into geometries and objects. */
#include "formats/assimp/assimp.h"

#include "formats/assimp/import.h"
#include "formats/assimp/triangulate.h"
#include "formats/path.h"

#include <string.h>

enum { MAX_DEPTH = 1000 };

static bool add_attribute(Geometry *geometry, const char *name, const void *vectors, size_t stride,
                          int components, Error *error)
{
    const size_t count = geometry_domain_size(geometry, DOMAIN_VERTEX);
    if (!vectors) {
        return true;
    }
    Attribute *attribute =
        attribute_add(&geometry->attributes, name, DOMAIN_VERTEX, components, error);
    if (!attribute || !ARRAY_RESIZE(&attribute->values, count * (size_t)components, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(attribute->values.items + i * (size_t)components,
               (const float *)vectors + i * stride, (size_t)components * sizeof(float));
    }
    return true;
}

/* These formats hold vertex colours as sRGB. */
static void linearize_colors(const Attribute *colors)
{
    for (size_t i = 0; colors && i < colors->values.count; i++) {
        float *value = &colors->values.items[i];
        if (i % 4 < 3) {
            *value = *value < 0.04045f ? *value / 12.92f : powf((*value + 0.055f) / 1.055f, 2.4f);
        }
    }
}

static bool read_faces(const AssimpImport *import, const struct aiMesh *mesh, Geometry *geometry)
{
    const char *path = import->model->path;
    bool has_only_polygons = true;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace face = mesh->mFaces[i];
        if (!face.mNumIndices) {
            return FAIL(import->error, CLEAVE_ERROR_INPUT, "%s: face %u is empty or cut off", path,
                        i);
        }
        for (unsigned k = 0; k < face.mNumIndices; k++) {
            if (face.mIndices[k] >= mesh->mNumVertices) {
                return FAIL(import->error, CLEAVE_ERROR_INPUT,
                            "%s: face %u has the index %u, but there are only %u vertices", path, i,
                            face.mIndices[k], mesh->mNumVertices);
            }
        }
        has_only_polygons = has_only_polygons && face.mNumIndices >= 3;
        if (face.mNumIndices >= 3 &&
            !triangulate((const Vec3 *)geometry->positions.items, face.mIndices, face.mNumIndices,
                         &geometry->corners, import->error)) {
            return false;
        }
    }
    if (!ARRAY_RESIZE(&geometry->face_sizes, geometry->corners.count / 3, import->error)) {
        return false;
    }
    for (size_t i = 0; i < geometry->face_sizes.count; i++) {
        geometry->face_sizes.items[i] = 3;
    }
    return (mesh->mNumFaces && has_only_polygons) ||
           log_warning(import->model->log, import->error,
                       "%s: points and lines have no area, and are not drawn", path);
}

static bool read_mesh(const AssimpImport *import, const struct aiMesh *mesh, uint32_t shader)
{
    Error *error = import->error;
    Geometry *geometry = scene_add_geometry(import->scene, GEOMETRY_MESH, error);
    if (!geometry) {
        return false;
    }
    /* An STL file's normals only repeat its faces', and are often left zero. */
    geometry->smooth = mesh->mNormals && !path_has_extension(import->model->path, ".stl");
    geometry->name = string_copy(mesh->mName.data, error);
    if (!geometry->name || !ARRAY_PUSH(&geometry->shaders, shader, error) ||
        !ARRAY_APPEND(&geometry->positions, mesh->mVertices, 3 * (size_t)mesh->mNumVertices,
                      error) ||
        !read_faces(import, mesh, geometry) ||
        !add_attribute(geometry, ATTRIBUTE_NORMAL, geometry->smooth ? mesh->mNormals : NULL, 3, 3,
                       error) ||
        !add_attribute(geometry, ATTRIBUTE_UV, mesh->mTextureCoords[0], 3, 2, error) ||
        !add_attribute(geometry, COLOR_ATTRIBUTE, mesh->mColors[0], 4, 4, error)) {
        return false;
    }
    linearize_colors(attribute_find(&geometry->attributes, COLOR_ATTRIBUTE));
    if (!geometry_validate(geometry, error)) {
        error_prefix(error, "%s: ", import->model->path);
        return false;
    }
    return true;
}

static bool read_meshes(const AssimpImport *import)
{
    const struct aiScene *source = import->source;
    /* Two a material, without and with vertex colours. Zero until it is built. */
    uint32_t *shaders = NEW(uint32_t, 2 * (size_t)source->mNumMaterials, import->error);
    bool ok = shaders != NULL;
    for (unsigned i = 0; ok && i < source->mNumMeshes; i++) {
        const struct aiMesh *mesh = source->mMeshes[i];
        const bool has_colors = mesh->mColors[0] != NULL;
        uint32_t *shader = &shaders[2 * mesh->mMaterialIndex + has_colors];
        if (!*shader) {
            *shader = (uint32_t)import->scene->shaders.count;
            ok = import_material(import, mesh->mMaterialIndex, has_colors);
        }
        ok = ok && read_mesh(import, mesh, *shader);
    }
    memory_free(shaders);
    return ok;
}

static bool add_objects(const AssimpImport *import, const struct aiNode *node,
                        const Transform *world, int depth)
{
    if (depth > MAX_DEPTH ||
        !isfinite(transform_determinant(world) + vec3_length(transform_column(world, 3)))) {
        return FAIL(import->error, CLEAVE_ERROR_INPUT,
                    "%s: the node \"%s\" has no finite transform, or lies more than %d deep",
                    import->model->path, node->mName.data, MAX_DEPTH);
    }
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (!import->scene->geometries.items[node->mMeshes[i]].corners.count) {
            continue;
        }
        Object *object = scene_add_object(import->scene, import->error);
        if (!object || !field_parse(field_find(object_fields, "name"), object, node->mName.data,
                                    import->error)) {
            return false;
        }
        object->geometry = (int32_t)node->mMeshes[i];
        object->tfm = *world;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        Transform local;
        memcpy(&local, &node->mChildren[i]->mTransformation, sizeof local);
        const Transform placed = transform_multiply(world, &local);
        if (!add_objects(import, node->mChildren[i], &placed, depth + 1)) {
            return false;
        }
    }
    return true;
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

/* OBJ has Y up, and PLY and STL Z, as Blender takes them. FBX names its axes and its unit. This
 * replaces the root's own transform, which only some versions of Assimp set for that. */
static Transform root_transform(const AssimpImport *import)
{
    if (!path_has_extension(import->model->path, ".fbx")) {
        return path_has_extension(import->model->path, ".obj") ? transform_from_y_up()
                                                               : transform_identity();
    }
    static const struct {
        const char *axis, *sign;
        float usual_axis, direction;
    } rows[] = {{"CoordAxis", "CoordAxisSign", 0, 1},
                {"FrontAxis", "FrontAxisSign", 2, -1},
                {"UpAxis", "UpAxisSign", 1, 1}};
    const struct aiMetadata *metadata = import->source->mMetaData;
    const float metres = get_metadata(metadata, "UnitScaleFactor", 1) / 100;
    Transform root = {0};
    for (int row = 0; row < 3; row++) {
        const float axis = get_metadata(metadata, rows[row].axis, rows[row].usual_axis);
        root.m[row][axis == 1   ? 1
                    : axis == 2 ? 2
                                : 0] =
            metres * rows[row].direction * get_metadata(metadata, rows[row].sign, 1);
    }
    return root;
}

static bool read_scene(const AssimpImport *import)
{
    const struct aiScene *source = import->source;
    const Transform root = root_transform(import);
    return read_meshes(import) && add_objects(import, source->mRootNode, &root, 0) &&
           (!(source->mNumCameras || source->mNumLights || source->mNumAnimations) ||
            log_warning(import->model->log, import->error,
                        "%s: its cameras, lights and animation are ignored; glTF keeps them",
                        import->model->path));
}

bool assimp_read(Model *model, Scene *scene, Error *error)
{
    if (model->camera) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: it has no camera \"%s\"", model->path,
                    model->camera);
    }
    AssimpImport import = {assimp_open(error), model, NULL, scene, error};
    if (!import.assimp) {
        error_prefix(error, "%s: ", model->path);
        return false;
    }
    const bool ok = import_file(&import) && read_scene(&import);
    import.assimp->aiReleaseImport(import.source);
    return ok;
}

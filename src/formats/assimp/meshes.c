/* Turns Assimp's meshes, in which each corner has a vertex of its own, into geometries. */
#include "formats/assimp/import.h"
#include "formats/mesh/polygons.h"

#include <stdlib.h>

static bool read_faces(const AssimpImport *import, const struct aiMesh *mesh, Geometry *geometry)
{
    bool ok = true;
    for (unsigned i = 0; ok && i < mesh->mNumFaces; i++) {
        const struct aiFace face = mesh->mFaces[i];
        ok = face.mNumIndices < 3 ||
             (ARRAY_APPEND(&geometry->corners, face.mIndices, face.mNumIndices, import->error) &&
              ARRAY_PUSH(&geometry->face_sizes, face.mNumIndices, import->error));
    }
    return ok && (geometry->face_sizes.count == mesh->mNumFaces ||
                  polygons_warn_of_lines(import->model, import->error));
}

/* Assimp has checked the indices. `vectors` may be NULL, and has `stride` floats a vertex. */
static bool add_attribute(Geometry *geometry, const char *name, AttributeDomain domain,
                          const void *vectors, size_t stride, int components, Error *error)
{
    const size_t count = vectors ? geometry_domain_size(geometry, domain) : 0;
    FloatArray values = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const size_t vertex = domain == DOMAIN_CORNER ? geometry->corners.items[i] : i;
        ok = ARRAY_APPEND(&values, (const float *)vectors + vertex * stride, (size_t)components,
                          error);
    }
    ok = ok && polygons_take_attribute(geometry, name, domain, components, &values, error);
    ARRAY_FREE(&values);
    return ok;
}

typedef struct MeshVertex {
    const struct aiMesh *mesh;
    uint32_t index;
} MeshVertex;

static int compare_vertices(const void *a, const void *b)
{
    const struct aiMesh *mesh = ((const MeshVertex *)a)->mesh;
    const uint32_t first = ((const MeshVertex *)a)->index, second = ((const MeshVertex *)b)->index;
    const struct aiVector3D *const keys[] = {mesh->mVertices, mesh->mNormals};
    for (size_t k = 0; k < COUNT_OF(keys) && keys[k]; k++) {
        const Vec3 *vectors = (const Vec3 *)keys[k];
        for (int axis = 0; axis < 3; axis++) {
            const float x = vec3_component(vectors[first], axis);
            const float y = vec3_component(vectors[second], axis);
            if (x != y) {
                return x < y ? -1 : 1;
            }
        }
    }
    return 0;
}

/* Corners with one place and one normal get one vertex, so that normals can be computed. */
static bool weld_corners(const struct aiMesh *mesh, Geometry *geometry, Error *error)
{
    const uint32_t count = mesh->mNumVertices;
    MeshVertex *order = memory_new(count, sizeof *order + sizeof(uint32_t), error);
    if (!order) {
        return false;
    }
    uint32_t *shared = (uint32_t *)(order + count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (MeshVertex){mesh, i};
    }
    qsort(order, count, sizeof *order, compare_vertices);
    for (uint32_t i = 0; i < count; i++) {
        const bool is_same = i && !compare_vertices(&order[i - 1], &order[i]);
        shared[order[i].index] = is_same ? shared[order[i - 1].index] : order[i].index;
    }
    for (size_t i = 0; i < geometry->corners.count; i++) {
        geometry->corners.items[i] = shared[geometry->corners.items[i]];
    }
    memory_free(order);
    return true;
}

/* Normals are computed for a mesh that morphs, since its targets seldom state theirs; and for one
 * without any, which is how Assimp 5.2 gives what Blender wrote for a mesh that is all smooth. */
static bool read_mesh(const AssimpImport *import, const struct aiMesh *mesh, uint32_t shader)
{
    Error *error = import->error;
    Geometry *geometry = scene_add_geometry(import->scene, GEOMETRY_MESH, error);
    if (!geometry) {
        return false;
    }
    const bool computes_normals = !mesh->mNormals || mesh->mNumAnimMeshes;
    geometry->smooth = true;
    geometry->name = string_copy(mesh->mName.data, error);
    return geometry->name && ARRAY_PUSH(&geometry->shaders, shader, error) &&
           ARRAY_APPEND(&geometry->positions, mesh->mVertices, 3 * (size_t)mesh->mNumVertices,
                        error) &&
           read_faces(import, mesh, geometry) &&
           add_attribute(geometry, ATTRIBUTE_NORMAL, DOMAIN_VERTEX,
                         computes_normals ? NULL : mesh->mNormals, 3, 3, error) &&
           add_attribute(geometry, ATTRIBUTE_UV, DOMAIN_CORNER, mesh->mTextureCoords[0], 3, 2,
                         error) &&
           add_attribute(geometry, COLOR_ATTRIBUTE, DOMAIN_CORNER, mesh->mColors[0], 4, 4, error) &&
           polygons_finish(import->model, geometry, error) &&
           (!computes_normals || weld_corners(mesh, geometry, error));
}

bool import_meshes(const AssimpImport *import)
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

/* The state of turning what Assimp read from an FBX file into a scene, and of posing it. */
#ifndef CLEAVE_FORMATS_ASSIMP_IMPORT_H
#define CLEAVE_FORMATS_ASSIMP_IMPORT_H

#include "formats/assimp/library.h"
#include "formats/model.h"

#include <string.h>

#define FBX_NONE SIZE_MAX

typedef struct FbxNode {
    const struct aiNode *source;
    size_t parent; /* It comes earlier. FBX_NONE for the root. */
    Transform world;
    size_t first_object; /* Then one for each of its meshes that has faces. */
    size_t light;        /* In the scene, or FBX_NONE. */
    /* From the first animation that moves or morphs it, with that one's ticks in a second. */
    const struct aiNodeAnim *motion;
    const struct aiMeshMorphAnim *morphing;
    double motion_rate, morphing_rate;
} FbxNode;

typedef struct AssimpImport {
    Animator animator; /* First, so that it points at the whole. */
    const Assimp *assimp;
    Model *model; /* Only while the file is being read. */
    const struct aiScene *source;
    Scene *scene;
    Error *error;
    Transform root;      /* From the file's axes and unit to ours. */
    float metres;        /* In the file's unit. */
    double frame_length; /* In seconds; zero if nothing is animated. */
    ARRAY(FbxNode) nodes;
    NameMap node_names; /* To indices. */
    size_t camera_node; /* Or FBX_NONE. */
} AssimpImport;

static inline Transform transform_from_assimp(const struct aiMatrix4x4 *matrix)
{
    Transform transform;
    memcpy(&transform, matrix, sizeof transform);
    return transform;
}

/* Adds a shader for the material, as the scene's last. */
bool import_material(const AssimpImport *import, unsigned index, bool has_vertex_colors);

/* Adds a geometry for each mesh, in their order. */
bool import_meshes(const AssimpImport *import);

/* Adds the lights and chooses the camera, which get their places when the scene is posed. */
bool import_stage(AssimpImport *import);
void import_place_stage(const AssimpImport *import);

/* Gives each node its animation. */
bool import_animations(AssimpImport *import);

/* Places and deforms everything as it is so long after the animations' start. */
bool import_pose(AssimpImport *import, double seconds);

/* Morphs and skins one of the node's meshes, by its index in the file. A skinned one ends up in
 * the world's space. */
bool import_deform(const AssimpImport *import, const FbxNode *node, unsigned index, double seconds);

#endif

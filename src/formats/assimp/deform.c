/* Moves an FBX mesh's vertices by its morph targets, and then by its skin's bones. */
#include "formats/assimp/import.h"

/* A target's keys around a time. */
typedef struct MorphWeight {
    bool has_before, has_after;
    double times[2], weights[2];
} MorphWeight;

/* A weighted sum of bones' transforms. */
typedef struct BoneSum {
    Transform sum;
    float weight;
} BoneSum;

/* A key lists only the targets that have a value at its time. */
static void find_weights(const struct aiMeshMorphAnim *morphing, double ticks, MorphWeight *targets,
                         size_t count)
{
    for (unsigned i = 0; i < morphing->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &morphing->mKeys[i];
        const bool is_after = key->mTime > ticks;
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++) {
            MorphWeight *target = key->mValues[k] < count ? &targets[key->mValues[k]] : NULL;
            if (target && !target->has_after) {
                target->times[is_after] = key->mTime;
                target->weights[is_after] = key->mWeights[k];
                *(is_after ? &target->has_after : &target->has_before) = true;
            }
        }
    }
}

static float weight_at(MorphWeight target, double ticks)
{
    const double share = target.has_before && target.has_after
                             ? (ticks - target.times[0]) / (target.times[1] - target.times[0])
                             : target.has_after;
    return (float)(target.weights[0] * (1 - share) + target.weights[1] * share);
}

static bool morph(const FbxNode *node, const struct aiMesh *mesh, double seconds, Vec3 *positions,
                  Error *error)
{
    MorphWeight *targets = NEW(MorphWeight, mesh->mNumAnimMeshes, error);
    if (!targets) {
        return false;
    }
    const double ticks = seconds * node->morphing_rate;
    find_weights(node->morphing, ticks, targets, mesh->mNumAnimMeshes);
    const Vec3 *basis = (const Vec3 *)mesh->mVertices;
    for (unsigned k = 0; k < mesh->mNumAnimMeshes; k++) {
        const float weight = weight_at(targets[k], ticks);
        const Vec3 *shape = (const Vec3 *)mesh->mAnimMeshes[k]->mVertices;
        const size_t count = MIN(mesh->mNumVertices, mesh->mAnimMeshes[k]->mNumVertices);
        for (size_t i = 0; shape && weight != 0 && i < count; i++) {
            positions[i] =
                vec3_add(positions[i], vec3_scale(vec3_subtract(shape[i], basis[i]), weight));
        }
    }
    memory_free(targets);
    return true;
}

static void add_transform(BoneSum *blend, const Transform *transform, float weight)
{
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            blend->sum.m[row][column] += weight * transform->m[row][column];
        }
    }
    blend->weight += weight;
}

static void add_bone(const AssimpImport *import, const struct aiBone *bone, BoneSum *blends,
                     size_t count)
{
    size_t node = 0;
    if (!name_map_find(&import->node_names, bone->mName.data, &node)) {
        return;
    }
    const Transform offset = transform_from_assimp(&bone->mOffsetMatrix);
    const Transform moved = transform_multiply(&import->nodes.items[node].world, &offset);
    for (unsigned i = 0; i < bone->mNumWeights; i++) {
        const struct aiVertexWeight share = bone->mWeights[i];
        if (share.mVertexId < count && share.mWeight > 0) {
            add_transform(&blends[share.mVertexId], &moved, share.mWeight);
        }
    }
}

/* A vertex that no bone holds follows the mesh's node. */
static bool skin(const AssimpImport *import, const FbxNode *node, const struct aiMesh *mesh,
                 Geometry *geometry)
{
    BoneSum *blends = NEW(BoneSum, mesh->mNumVertices, import->error);
    if (!blends) {
        return false;
    }
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        add_bone(import, mesh->mBones[i], blends, mesh->mNumVertices);
    }
    Vec3 *positions = (Vec3 *)geometry->positions.items;
    const Attribute *normals = attribute_find(&geometry->attributes, ATTRIBUTE_NORMAL);
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        BoneSum *blend = &blends[i];
        if (blend->weight == 0) {
            add_transform(blend, &node->world, 1);
        }
        positions[i] = vec3_scale(transform_point(&blend->sum, positions[i]), 1 / blend->weight);
        if (normals) {
            const Transform inverse = transform_inverse(&blend->sum);
            ((Vec3 *)normals->values.items)[i] =
                vec3_normalize(transform_normal(&inverse, ((const Vec3 *)mesh->mNormals)[i]));
        }
    }
    memory_free(blends);
    return true;
}

bool import_deform(const AssimpImport *import, const FbxNode *node, unsigned index, double seconds)
{
    const struct aiMesh *mesh = import->source->mMeshes[index];
    Geometry *geometry = &import->scene->geometries.items[index];
    Vec3 *positions = (Vec3 *)geometry->positions.items;
    memcpy(positions, mesh->mVertices, mesh->mNumVertices * sizeof *positions);
    import->scene->revisions[PART_GEOMETRIES]++;
    return (!node->morphing || morph(node, mesh, seconds, positions, import->error)) &&
           (!mesh->mNumBones || skin(import, node, mesh, geometry)) &&
           geometry_validate(geometry, import->error);
}

/* Plays an FBX file's animations on its nodes. Assimp gives keys without their curves' tangents, so
 * values run straight from key to key. */
#include "formats/assimp/import.h"
#include "scene/number.h"

#define USUAL_RATE 24.0

/* The key at or before a time, the one after it, and how far the time is between them. */
typedef struct KeySpan {
    size_t before, after;
    float share;
} KeySpan;

/* Each kind of key starts with its time. There is at least one. */
static KeySpan find_span(const void *keys, size_t key_size, size_t count, double ticks)
{
    KeySpan span = {0, count - 1, 0};
    double times[2];
    while (span.after - span.before > 1) {
        const size_t middle = (span.before + span.after) / 2;
        memcpy(times, (const char *)keys + middle * key_size, sizeof *times);
        *(times[0] <= ticks ? &span.before : &span.after) = middle;
    }
    memcpy(&times[0], (const char *)keys + span.before * key_size, sizeof *times);
    memcpy(&times[1], (const char *)keys + span.after * key_size, sizeof *times);
    if (times[1] > times[0]) {
        span.share = (float)fmin(fmax((ticks - times[0]) / (times[1] - times[0]), 0), 1);
    }
    return span;
}

static void sample_vector(const struct aiVectorKey *keys, size_t count, double ticks, float *value)
{
    const KeySpan span = find_span(keys, sizeof *keys, count, ticks);
    const struct aiVector3D a = keys[span.before].mValue, b = keys[span.after].mValue;
    value[0] = a.x + (b.x - a.x) * span.share;
    value[1] = a.y + (b.y - a.y) * span.share;
    value[2] = a.z + (b.z - a.z) * span.share;
}

/* Along the shorter arc, at an even speed (Shoemake 1985). The result is not of unit length. */
static void sample_rotation(const struct aiQuatKey *keys, size_t count, double ticks, float *value)
{
    const KeySpan span = find_span(keys, sizeof *keys, count, ticks);
    const struct aiQuaternion a = keys[span.before].mValue, b = keys[span.after].mValue;
    const float cosine = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    const float angle = fmaxf(acosf(fminf(fabsf(cosine), 1)), 1e-3f);
    const float of_a = sinf((1 - span.share) * angle) / angle;
    const float of_b = copysignf(sinf(span.share * angle) / angle, cosine);
    value[0] = of_a * a.x + of_b * b.x;
    value[1] = of_a * a.y + of_b * b.y;
    value[2] = of_a * a.z + of_b * b.z;
    value[3] = of_a * a.w + of_b * b.w;
}

static Transform local_transform(const FbxNode *node, double seconds)
{
    const struct aiNodeAnim *motion = node->motion;
    if (!motion) {
        return transform_from_assimp(&node->source->mTransformation);
    }
    const double ticks = seconds * node->motion_rate;
    float translation[3], rotation[4], scale[3];
    sample_vector(motion->mPositionKeys, motion->mNumPositionKeys, ticks, translation);
    sample_rotation(motion->mRotationKeys, motion->mNumRotationKeys, ticks, rotation);
    sample_vector(motion->mScalingKeys, motion->mNumScalingKeys, ticks, scale);
    return transform_from_parts(translation, rotation, scale);
}

static bool place_meshes(const AssimpImport *import, const FbxNode *node, double seconds)
{
    Scene *scene = import->scene;
    size_t object = node->first_object;
    for (unsigned i = 0; i < node->source->mNumMeshes; i++) {
        const unsigned index = node->source->mMeshes[i];
        const struct aiMesh *mesh = import->source->mMeshes[index];
        if (!scene->geometries.items[index].corners.count) {
            continue;
        }
        scene->objects.items[object++].tfm = mesh->mNumBones ? transform_identity() : node->world;
        if ((mesh->mNumBones || node->morphing) && !import_deform(import, node, index, seconds)) {
            return false;
        }
    }
    return true;
}

bool import_pose(AssimpImport *import, double seconds)
{
    FbxNode *nodes = import->nodes.items;
    for (size_t i = 0; i < import->nodes.count; i++) {
        const Transform local = local_transform(&nodes[i], seconds);
        nodes[i].world =
            i ? transform_multiply(&nodes[nodes[i].parent].world, &local) : import->root;
        for (int row = 0; row < 3; row++) {
            if (!floats_check_finite(nodes[i].world.m[row], 4, NULL)) {
                return FAIL(import->error, CLEAVE_ERROR_INPUT,
                            "the node \"%s\" has no finite transform", nodes[i].source->mName.data);
            }
        }
    }
    import_place_stage(import);
    import->scene->revisions[PART_OBJECTS]++;
    bool ok = true;
    for (size_t i = 0; ok && i < import->nodes.count; i++) {
        ok = place_meshes(import, &nodes[i], seconds);
    }
    return ok;
}

static FbxNode *find_node(const AssimpImport *import, const char *name)
{
    size_t index = 0;
    return name_map_find(&import->node_names, name, &index) ? &import->nodes.items[index] : NULL;
}

static void assign_channels(AssimpImport *import, const struct aiAnimation *animation)
{
    const double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : USUAL_RATE;
    import->frame_length = 1 / rate;
    for (unsigned i = 0; i < animation->mNumChannels; i++) {
        const struct aiNodeAnim *motion = animation->mChannels[i];
        FbxNode *node = find_node(import, motion->mNodeName.data);
        if (node && !node->motion && motion->mNumPositionKeys && motion->mNumRotationKeys &&
            motion->mNumScalingKeys) {
            node->motion = motion;
            node->motion_rate = rate;
        }
    }
    for (unsigned i = 0; i < animation->mNumMorphMeshChannels; i++) {
        /* It is named after its node, a star and a number. */
        struct aiString name = animation->mMorphMeshChannels[i]->mName;
        char *star = strrchr(name.data, '*');
        if (star) {
            *star = 0;
        }
        FbxNode *node = find_node(import, name.data);
        if (node && !node->morphing) {
            node->morphing = animation->mMorphMeshChannels[i];
            node->morphing_rate = rate;
        }
    }
}

bool import_animations(AssimpImport *import)
{
    for (unsigned i = 0; i < import->source->mNumAnimations; i++) {
        assign_channels(import, import->source->mAnimations[i]);
    }
    for (size_t i = 0; i < import->nodes.count; i++) {
        const FbxNode *node = &import->nodes.items[i];
        if (!node->morphing && node->source->mNumMeshes &&
            import->source->mMeshes[node->source->mMeshes[0]]->mNumAnimMeshes) {
            return log_warning(import->model->log, import->error,
                               "%s: \"%s\" has shape keys that are not animated, and keeps its "
                               "basis since their weights cannot be read; glTF keeps them",
                               import->model->path, node->source->mName.data);
        }
    }
    return true;
}

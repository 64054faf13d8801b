/* Reads an FBX material as Blender's importer does. */
#include "formats/mesh/material.h"
#include "formats/assimp/import.h"
#include "formats/path.h"

#include <stdlib.h>

typedef struct FbxMaterial {
    const AssimpImport *import;
    const struct aiMaterial *source;
    ModelMaterial made;
} FbxMaterial;

/* Each input has the first of its kinds that the material names. */
static const struct {
    enum aiTextureType type;
    MaterialInput input;
} picture_types[] = {{aiTextureType_BASE_COLOR, MATERIAL_COLOR},
                     {aiTextureType_DIFFUSE, MATERIAL_COLOR},
                     {aiTextureType_METALNESS, MATERIAL_METALLIC},
                     {aiTextureType_DIFFUSE_ROUGHNESS, MATERIAL_ROUGHNESS},
                     {aiTextureType_SHININESS, MATERIAL_ROUGHNESS},
                     {aiTextureType_SPECULAR, MATERIAL_SPECULAR},
                     {aiTextureType_OPACITY, MATERIAL_ALPHA},
                     {aiTextureType_EMISSION_COLOR, MATERIAL_EMISSION},
                     {aiTextureType_EMISSIVE, MATERIAL_EMISSION},
                     {aiTextureType_NORMAL_CAMERA, MATERIAL_NORMAL},
                     {aiTextureType_NORMALS, MATERIAL_NORMAL},
                     {aiTextureType_HEIGHT, MATERIAL_NORMAL}};

/* The last three parameters are those of an AI_MATKEY macro. */
static Vec3 get_vector(const FbxMaterial *m, float absent, const char *key, unsigned type,
                       unsigned index)
{
    float v[3] = {absent, absent, absent};
    m->import->assimp->aiGetMaterialFloatArray(m->source, key, type, index, v, &(unsigned){3});
    return isfinite(v[0] + v[1] + v[2]) ? (Vec3){v[0], v[1], v[2]} : (Vec3){absent, absent, absent};
}

/* Assimp names one that is inside the file by "*" and its index, or by its old file name. */
static const struct aiTexture *find_embedded(const struct aiScene *source, const char *name)
{
    for (unsigned i = 0; i < source->mNumTextures; i++) {
        if (name[0] == '*' ? strtoull(name + 1, NULL, 10) == i
                           : strcmp(path_base_name(name),
                                    path_base_name(source->mTextures[i]->mFilename.data)) == 0) {
            return source->mTextures[i];
        }
    }
    return NULL;
}

static char *locate_image(const AssimpImport *import, const char *name)
{
    const struct aiTexture *texture = find_embedded(import->source, name);
    if (!texture || texture->mHeight) {
        return material_find_file(import->model->path, name, import->error);
    }
    char *label = string_format(import->error, "%s: %s", import->model->path, path_base_name(name));
    for (size_t i = 0; label && i < import->scene->images.count; i++) {
        if (strcmp(import->scene->images.items[i].name, label) == 0) {
            return label;
        }
    }
    EmbeddedImage *image = label ? scene_add_image(import->scene, label, import->error) : NULL;
    if (!image || !ARRAY_APPEND(&image->encoded, texture->pcData, texture->mWidth, import->error)) {
        memory_free(label);
        return NULL;
    }
    return label;
}

/* A texture's translation is taken from the coordinates before they are scaled. */
static bool read_picture(FbxMaterial *m, enum aiTextureType type, MaterialInput input)
{
    const Assimp *assimp = m->import->assimp;
    MaterialPicture *picture = &m->made.pictures[input];
    struct aiString name;
    if (picture->path ||
        assimp->aiGetMaterialString(m->source, AI_MATKEY_TEXTURE(type, 0), &name) || !name.length) {
        return true;
    }
    float place[4] = {0, 0, 1, 1};
    assimp->aiGetMaterialFloatArray(m->source, AI_MATKEY_UVTRANSFORM(type, 0), place,
                                    &(unsigned){4});
    if (isfinite(place[0] * place[2] + place[1] * place[3])) {
        picture->offset = (Vec3){-place[0] * place[2], -place[1] * place[3], 0};
        picture->scale = (Vec3){place[2], place[3], 1};
    }
    picture->is_data = input != MATERIAL_COLOR && input != MATERIAL_EMISSION;
    picture->path = locate_image(m->import, name.data);
    return picture->path != NULL;
}

/* An opacity map is grey, unless it is the colour's picture again: then its alpha is meant. */
static void choose_alpha(ModelMaterial *made)
{
    const char *color = made->pictures[MATERIAL_COLOR].path;
    MaterialPicture *opacity = &made->pictures[MATERIAL_ALPHA];
    if (color && opacity->path && strcmp(color, opacity->path) == 0) {
        memory_free(opacity->path);
        opacity->path = NULL;
        made->values[MATERIAL_ALPHA].x = 1;
    }
    made->color_has_alpha = color && !opacity->path;
}

static void read_values(FbxMaterial *m)
{
    Vec3 *values = m->made.values;
    const float shininess = fminf(fmaxf(get_vector(m, 25, AI_MATKEY_SHININESS).x, 0), 100);
    const float reflectivity = get_vector(m, 0, AI_MATKEY_REFLECTIVITY).x;
    values[MATERIAL_COLOR] = get_vector(m, 0.8f, AI_MATKEY_COLOR_DIFFUSE);
    values[MATERIAL_METALLIC] = get_vector(m, reflectivity, AI_MATKEY_METALLIC_FACTOR);
    values[MATERIAL_ROUGHNESS] =
        get_vector(m, 1 - sqrtf(shininess) / 10, AI_MATKEY_ROUGHNESS_FACTOR);
    values[MATERIAL_ALPHA] = get_vector(m, 1, AI_MATKEY_OPACITY);
    values[MATERIAL_NORMAL] = get_vector(m, 1, AI_MATKEY_BUMPSCALING);
    /* Assimp gives only the product of the colour, which a picture replaces, and the strength. */
    const Vec3 glow = values[MATERIAL_EMISSION] = get_vector(m, 0, AI_MATKEY_COLOR_EMISSIVE);
    const float strength = fmaxf(glow.x, fmaxf(glow.y, glow.z));
    if (m->made.pictures[MATERIAL_EMISSION].path && strength > 0) {
        values[MATERIAL_EMISSION_STRENGTH].x = strength;
    }
}

bool import_material(const AssimpImport *import, unsigned index, bool has_vertex_colors)
{
    FbxMaterial m = {import, import->source->mMaterials[index], material_default()};
    struct aiString name = {0};
    import->assimp->aiGetMaterialString(m.source, AI_MATKEY_NAME, &name);
    bool ok = true;
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0) {
        m.made = material_bare(has_vertex_colors);
    } else {
        for (size_t i = 0; ok && i < COUNT_OF(picture_types); i++) {
            ok = read_picture(&m, picture_types[i].type, picture_types[i].input);
        }
        read_values(&m);
        choose_alpha(&m.made);
    }
    ok = ok && material_build(&m.made, name.data, import->scene, import->error);
    material_release(&m.made);
    return ok;
}

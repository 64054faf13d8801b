/* Phong and PBR materials become a Principled BSDF, much as Blender's importers make them. */
#include "formats/assimp/import.h"
#include "formats/graph_builder.h"
#include "formats/path.h"

#include <stdlib.h>
#include <string.h>

typedef struct AssimpMaterial {
    const AssimpImport *import;
    const struct aiMaterial *source;
    GraphBuilder builder;
} AssimpMaterial;

/* The last three parameters are those of an AI_MATKEY macro. */
static Vec3 get_vector(const AssimpMaterial *m, float absent, const char *key, unsigned type,
                       unsigned index)
{
    float v[3] = {absent, absent, absent};
    m->import->assimp->aiGetMaterialFloatArray(m->source, key, type, index, v, &(unsigned){3});
    return isfinite(v[0] + v[1] + v[2]) ? (Vec3){v[0], v[1], v[2]} : constant(absent).value;
}

static const char *base_name(const char *path)
{
    for (const char *at = path; *at; at++) {
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    }
    return path;
}

/* Assimp names one that is inside the file by "*" and its index, or by its old file name. */
static const struct aiTexture *find_embedded(const struct aiScene *source, const char *name)
{
    for (unsigned i = 0; i < source->mNumTextures; i++) {
        if (name[0] == '*'
                ? strtoul(name + 1, NULL, 10) == i
                : strcmp(base_name(name), base_name(source->mTextures[i]->mFilename.data)) == 0) {
            return source->mTextures[i];
        }
    }
    return NULL;
}

static char *locate_image(const AssimpImport *import, const char *name)
{
    const struct aiTexture *texture = find_embedded(import->source, name);
    if (!texture || texture->mHeight) {
        return path_resolve(import->model->path, name, import->error);
    }
    char *label = string_format(import->error, "%s: %s", import->model->path, base_name(name));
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

/* The colour of the texture, or `plain` where there is none. */
static GraphInput textured(AssimpMaterial *m, enum aiTextureType type, bool is_color,
                           GraphInput plain)
{
    struct aiString name;
    if (m->builder.failed || m->import->assimp->aiGetMaterialString(
                                 m->source, _AI_MATKEY_TEXTURE_BASE, type, 0, &name)) {
        return plain;
    }
    char *path = locate_image(m->import, name.data);
    m->builder.failed = !path;
    const size_t node = build_image(&m->builder, path, is_color);
    memory_free(path);
    return output_of(node, "color");
}

static float get_roughness(const AssimpMaterial *m)
{
    const float highest = path_has_extension(m->import->model->path, ".fbx") ? 100 : 1000;
    const float shininess = get_vector(m, 0, AI_MATKEY_SHININESS).x;
    const float stated = get_vector(m, -1, AI_MATKEY_ROUGHNESS_FACTOR).x;
    return stated >= 0 ? stated : shininess > 0 ? 1 - sqrtf(fminf(shininess / highest, 1)) : 0.5f;
}

static GraphInput get_color(AssimpMaterial *m, bool has_vertex_colors)
{
    GraphInput plain = constant3(get_vector(m, 0.6f, AI_MATKEY_COLOR_DIFFUSE));
    const char *path = m->import->model->path;
    if (has_vertex_colors) {
        const size_t node = build_node(&m->builder, "attribute");
        build_setting(&m->builder, node, "attribute", COLOR_ATTRIBUTE);
        plain = output_of(node, "color");
    } else if (path_has_extension(path, ".stl") || path_has_extension(path, ".ply")) {
        plain = constant(0.6f); /* Assimp makes these pure white, which hides their shape. */
    }
    return textured(m, aiTextureType_DIFFUSE, true, plain);
}

/* An opacity map is grey, unless it is the colour's image again: then its alpha is meant. */
static GraphInput get_opacity(AssimpMaterial *m)
{
    struct aiString names[2] = {0};
    const enum aiTextureType types[2] = {aiTextureType_DIFFUSE, aiTextureType_OPACITY};
    for (int i = 0; i < 2; i++) {
        m->import->assimp->aiGetMaterialString(m->source, _AI_MATKEY_TEXTURE_BASE, types[i], 0,
                                               &names[i]);
    }
    const GraphInput opacity =
        textured(m, aiTextureType_OPACITY, false, constant(get_vector(m, 1, AI_MATKEY_OPACITY).x));
    return opacity.output && strcmp(names[0].data, names[1].data) == 0
               ? output_of(opacity.node, "alpha")
               : opacity;
}

bool import_material(const AssimpImport *import, unsigned index, bool has_vertex_colors)
{
    AssimpMaterial m = {import, import->source->mMaterials[index], {0}};
    struct aiString name = {0};
    import->assimp->aiGetMaterialString(m.source, AI_MATKEY_NAME, &name);
    m.builder = build_shader(import->scene, name.data, import->error);
    GraphBuilder *builder = &m.builder;
    const size_t node = build_node(builder, "principled_bsdf");
    const GraphInput metallic = constant(get_vector(&m, 0, AI_MATKEY_METALLIC_FACTOR).x);
    const GraphInput glow = constant3(get_vector(&m, 0, AI_MATKEY_COLOR_EMISSIVE));
    const float ior = get_vector(&m, 1, AI_MATKEY_REFRACTI).x;
    build_input(builder, node, "base_color", get_color(&m, has_vertex_colors));
    build_input(builder, node, "metallic", textured(&m, aiTextureType_METALNESS, false, metallic));
    build_input(builder, node, "roughness",
                textured(&m, aiTextureType_DIFFUSE_ROUGHNESS, false, constant(get_roughness(&m))));
    build_input(builder, node, "ior", constant(ior > 1 ? ior : 1.5f));
    build_input(builder, node, "alpha", get_opacity(&m));
    build_input(builder, node, "emission_color", textured(&m, aiTextureType_EMISSIVE, true, glow));
    build_input(builder, node, "emission_strength", constant(1));
    /* MTL has no agreed word for a normal map, and exporters call it a bump map. */
    GraphInput normal = textured(&m, aiTextureType_NORMALS, false, constant(0));
    normal = normal.output ? normal : textured(&m, aiTextureType_HEIGHT, false, normal);
    if (normal.output) {
        const size_t map = build_node(builder, "normal_map");
        build_input(builder, map, "color", normal);
        build_input(builder, node, "normal", output_of(map, "normal"));
    }
    build_input(builder, OUTPUT_NODE, "surface", output_of(node, "BSDF"));
    return !builder->failed;
}

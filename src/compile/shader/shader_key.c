/* Hashes everything that a shader's results depend on. */
#include "compile/shader/shader_key.h"

#include "compile/shader/lowering.h"

#include <strings.h>

static bool link_reads_camera(const ShaderGraph *graph, NodeLink link)
{
    if (link.node < 0) {
        return false;
    }
    const ShaderNode *from = &graph->nodes.items[link.node];
    const char *output = from->type->outputs.fields[link.output].name;
    const uint32_t opcode = node_opcode(from);
    return opcode == OP_CAMERA_INFO || opcode == OP_VECTOR_TRANSFORM ||
           (opcode == OP_TEXTURE_COORDINATE &&
            (!strcasecmp(output, "camera") || !strcasecmp(output, "window")));
}

bool shader_reads_camera(const Shader *shader)
{
    bool reads = false;
    for (size_t i = 0; i < shader->graph.nodes.count; i++) {
        const ShaderNode *node = &shader->graph.nodes.items[i];
        for (size_t k = 0; k < node->type->sockets.count; k++) {
            reads |= link_reads_camera(&shader->graph, node->links[k]);
        }
    }
    return reads;
}

static void hash_images(uint64_t *key, const TextureSet *set, const ShaderNode *node,
                        const CompileCache *cache)
{
    const uint32_t first = textures_find(set, node);
    for (size_t i = 0; first != NONE && i < MAX(set->textures.items[first].tile_count, 1); i++) {
        const TextureSlot *texture = &set->textures.items[first + i];
        HASH_VALUE(key, cache->images.items[texture->image].digest);
        HASH_VALUE(key, texture->tile);
    }
}

uint64_t shader_key(const Shader *shader, const TextureSet *textures, const CompiledScene *compiled)
{
    uint64_t key = compiled->color_digest;
    digest_shader(&key, shader);
    for (size_t i = 0; i < shader->graph.nodes.count; i++) {
        const ShaderNode *node = &shader->graph.nodes.items[i];
        const uint32_t opcode = node_opcode(node);
        if (opcode == OP_IMAGE_TEXTURE || opcode == OP_ENVIRONMENT_TEXTURE) {
            hash_images(&key, textures, node, &compiled->cache);
        } else if (opcode == OP_SCENE_TIME) {
            HASH_VALUE(&key, compiled->params.frame);
            HASH_VALUE(&key, compiled->params.seconds);
        } else if (field_find(node->type->sockets, "filename")) {
            hash_text(&key, node_value(node, "filename")->text);
        }
    }
    if (shader_reads_camera(shader)) {
        hash_bytes(&key, &compiled->params.camera, offsetof(CameraParams, motion));
    }
    return key;
}

/* The public API's functions that build shader graphs, and set the images that they use. */
#include "base/sized.h"
#include "scene/api/item.h"
#include "scene/ranges.h"

#include <string.h>

#define ANY_NODE (KIND(PRIM_NODE) | ANY_SHADER)

cleave_item cleave_add_shader(cleave_scene *scene, const char *name, cleave_error *error)
{
    if (!scene) {
        return MISUSE(error, "the scene is NULL");
    }
    char *copy = name ? string_copy(name, error) : NULL;
    Shader *shader = copy || !name ? scene_add_shader(scene, error) : NULL;
    if (!shader) {
        memory_free(copy);
        return 0;
    }
    shader->name = copy;
    scene->revisions[PART_SHADERS]++;
    return item_pack(PRIM_SHADER, scene->shaders.count - 1, 0);
}

cleave_item cleave_add_node(cleave_scene *scene, cleave_item shader, const char *type,
                            cleave_error *error)
{
    ItemRef item;
    if (!item_unpack(scene, shader, ANY_SHADER, "a shader", &item, error)) {
        return 0;
    }
    const NodeType *found = type ? node_type_find(type) : NULL;
    if (!found) {
        return MISUSE(error, "\"%s\" is not a shader node", type ? type : "");
    }
    ShaderGraph *graph = &scene->shaders.items[item.index].graph;
    if (found == graph->nodes.items[OUTPUT_NODE].type) {
        return item_pack(PRIM_NODE, item.index, OUTPUT_NODE);
    }
    if (!graph_add_node(graph, found, NULL, NULL, error)) {
        return 0;
    }
    scene->revisions[PART_SHADERS]++;
    return item_pack(PRIM_NODE, item.index, graph->nodes.count - 1);
}

cleave_item cleave_find_node(const cleave_scene *scene, cleave_item shader, const char *name,
                             cleave_error *error)
{
    ItemRef item;
    if (!item_unpack(scene, shader, ANY_SHADER, "a shader", &item, error)) {
        return 0;
    }
    const ShaderGraph *graph = &scene->shaders.items[item.index].graph;
    for (size_t i = 0; name && i < graph->nodes.count; i++) {
        if (strcmp(graph->nodes.items[i].name, name) == 0) {
            return item_pack(PRIM_NODE, item.index, i);
        }
    }
    return MISUSE(error, "the shader has no node named \"%s\"", name ? name : "");
}

bool cleave_connect(cleave_scene *scene, cleave_item from, const char *output, cleave_item to,
                    const char *input, cleave_error *error)
{
    ItemRef source;
    ItemRef target;
    if (!item_unpack(scene, from, KIND(PRIM_NODE), "a node", &source, error) ||
        !item_unpack(scene, to, ANY_NODE, "a node", &target, error)) {
        return false;
    }
    if (source.index != target.index || !output || !input) {
        return MISUSE(error, "a link needs two nodes of one shader, and a socket of each");
    }
    const bool ok = graph_connect(&scene->shaders.items[source.index].graph, source.node, output,
                                  target.node, input, error);
    scene->revisions[PART_SHADERS] += ok;
    return ok;
}

bool cleave_disconnect(cleave_scene *scene, cleave_item node, const char *input,
                       cleave_error *error)
{
    ItemRef item;
    if (!item_unpack(scene, node, ANY_NODE, "a node", &item, error)) {
        return false;
    }
    const ShaderNode *target = &scene->shaders.items[item.index].graph.nodes.items[item.node];
    const Field *socket = input ? field_find(target->type->sockets, input) : NULL;
    if (!socket) {
        return MISUSE(error, "the %s node has no input \"%s\"", target->type->name,
                      input ? input : "");
    }
    target->links[socket - target->type->sockets.fields].node = -1;
    scene->revisions[PART_SHADERS]++;
    return true;
}

static bool copy_pixels(const cleave_texture *texture, Image *image, Error *error)
{
    if (!texture->pixels || texture->width - 1 >= MAX_IMAGE_SIDE ||
        texture->height - 1 >= MAX_IMAGE_SIDE || texture->channels < 1 || texture->channels > 4 ||
        (unsigned)texture->type > CLEAVE_SAMPLE_FLOAT) {
        return MISUSE(error, "a texture needs pixels of 1 to 4 channels, and sides from 1 to %d",
                      MAX_IMAGE_SIDE);
    }
    const size_t row = (size_t)texture->width * (size_t)texture->channels << texture->type;
    const size_t stride = texture->row_stride ? texture->row_stride : row;
    char *pixels = memory_new(texture->height, row, error);
    for (size_t y = 0; pixels && y < texture->height; y++) {
        memcpy(pixels + y * row, (const char *)texture->pixels + y * stride, row);
    }
    *image = (Image){.width = texture->width,
                     .height = texture->height,
                     .channels = texture->channels,
                     .type = (SampleType)texture->type,
                     .pixels = pixels};
    return pixels != NULL;
}

static EmbeddedImage *image_named(Scene *scene, const char *name, Error *error)
{
    for (size_t i = 0; i < scene->images.count; i++) {
        if (strcmp(scene->images.items[i].name, name) == 0) {
            return &scene->images.items[i];
        }
    }
    return scene_add_image(scene, name, error);
}

bool cleave_set_texture(cleave_scene *scene, const char *name, const cleave_texture *texture,
                        cleave_error *error)
{
    if (!scene || !name) {
        return MISUSE(error, "the scene or the texture's name is NULL");
    }
    cleave_texture known;
    EmbeddedImage spare = {0};
    const bool is_copied =
        sized_read(&known, sizeof known, texture, error) &&
        (known.encoded && known.encoded_size
             ? ARRAY_APPEND(&spare.encoded, known.encoded, known.encoded_size, error)
             : copy_pixels(&known, &spare.pixels, error));
    EmbeddedImage *image = is_copied ? image_named(scene, name, error) : NULL;
    if (image) {
        const EmbeddedImage old = *image;
        *image = (EmbeddedImage){old.name, spare.encoded, spare.pixels};
        spare = old;
        scene->revisions[PART_IMAGES]++;
    }
    ARRAY_FREE(&spare.encoded);
    memory_free(spare.pixels.pixels);
    return image != NULL;
}

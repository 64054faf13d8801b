/* Textures become Image Texture nodes. Their images are decoded only when the scene is rendered.
 */
#include "formats/gltf/reader.h"

enum { FILTER_NEAREST = 9728, WRAP_REPEAT = 10497, WRAP_CLAMP = 33071, WRAP_MIRROR = 33648 };

/* Gives the path of the image's file, or the name under which it is now embedded. */
static char *read_image(GltfReader *reader, size_t index)
{
    GltfDocument *document = &reader->document;
    const json_t *json = json_array_get(document_list(document, "images"), index);
    ByteArray bytes = {0};
    char *name = NULL;
    if (json_object_get(json, "bufferView")) {
        const ByteSpan view = get_view(document, json, "bufferView");
        document_check(document, ARRAY_APPEND(&bytes, view.bytes, view.size, document->error));
    } else {
        name = get_uri(document, json, &bytes);
    }
    if (!name && !bytes.count) {
        document_refuse(document, json, NULL, "it is empty");
    }
    if (!name && !document->failed) {
        name = string_format(document->error, "%s: images[%zu]", document->path, index);
        EmbeddedImage *image = name ? scene_add_image(reader->scene, name, document->error) : NULL;
        document_check(document, image);
        if (image) {
            image->encoded = bytes;
            return name;
        }
    }
    ARRAY_FREE(&bytes);
    return name;
}

static const char *image_name(GltfReader *reader, const json_t *texture)
{
    GltfDocument *document = &reader->document;
    const json_t *webp = get_extension(document, texture, "EXT_texture_webp");
    const size_t index = get_index(document, webp ? webp : texture, "source", "images");
    if (index == NO_INDEX) {
        document_warn(document, texture, NULL,
                      "it has no picture that can be read, and is ignored");
        return NULL;
    }
    if (!reader->images.items[index]) {
        reader->images.items[index] = read_image(reader, index);
    }
    return reader->images.items[index];
}

const char *uv_set_name(size_t set)
{
    static const char *const names[MAX_UV_SETS] = {ATTRIBUTE_UV, "UV1", "UV2", "UV3",
                                                   "UV4",        "UV5", "UV6", "UV7"};
    return names[set];
}

size_t texture_uv_set(GltfDocument *document, const json_t *texture_info)
{
    const json_t *transform = get_extension(document, texture_info, "KHR_texture_transform");
    const size_t set =
        get_size(document, transform, "texCoord", get_size(document, texture_info, "texCoord", 0));
    if (set >= MAX_UV_SETS) {
        document_refuse(document, texture_info, "texCoord", "%zu is past the limit of %d sets", set,
                        MAX_UV_SETS);
        return 0;
    }
    return set;
}

static GraphInput coordinates(GltfDocument *document, GraphBuilder *builder, const json_t *info)
{
    const size_t map = build_node(builder, "uvmap");
    build_setting(builder, map, "attribute", uv_set_name(texture_uv_set(document, info)));
    const json_t *transform = get_extension(document, info, "KHR_texture_transform");
    if (!transform) {
        return output_of(map, "UV");
    }
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    get_numbers(document, transform, "offset", offset, 2);
    get_numbers(document, transform, "scale", scale, 2);
    const float angle = get_number(document, transform, "rotation", 0);
    /* The transform is about the top left corner, and v has been turned to run upwards. */
    const Vec3 location = {offset[0] + scale[1] * sinf(angle),
                           1 - offset[1] - scale[1] * cosf(angle), 0};
    const size_t mapping = build_node(builder, "mapping");
    build_input(builder, mapping, "vector", output_of(map, "UV"));
    build_input(builder, mapping, "location", constant3(location));
    build_input(builder, mapping, "rotation", constant3((Vec3){0, 0, angle}));
    build_input(builder, mapping, "scale", constant3((Vec3){scale[0], scale[1], 1}));
    return output_of(mapping, "vector");
}

static size_t get_wrap(GltfDocument *document, const json_t *sampler, const char *key)
{
    const size_t wrap = get_size(document, sampler, key, WRAP_REPEAT);
    if (wrap != WRAP_REPEAT && wrap != WRAP_CLAMP && wrap != WRAP_MIRROR) {
        document_refuse(document, sampler, key, "%zu is not a way to wrap", wrap);
    }
    return wrap;
}

/* The node wraps both axes alike, so different ways are worked out before it clamps. */
static GraphInput wrap_each_axis(GraphBuilder *builder, GraphInput uv, const size_t wraps[2])
{
    const size_t joined = build_node(builder, "combine_xyz");
    for (int axis = 0; axis < 2; axis++) {
        GraphInput value = build_component(builder, uv, axis);
        if (wraps[axis] != WRAP_CLAMP) {
            value = build_math(builder, wraps[axis] == WRAP_REPEAT ? "fraction" : "pingpong", value,
                               constant(1));
        }
        build_input(builder, joined, axis ? "y" : "x", value);
    }
    return output_of(joined, "vector");
}

TextureOutputs texture_lookup(GltfReader *reader, GraphBuilder *builder, const json_t *owner,
                              const char *key, bool is_color)
{
    GltfDocument *document = &reader->document;
    const json_t *info = builder->failed ? NULL : get_object(document, owner, key);
    const json_t *texture = get_linked(document, info, "index", "textures");
    const char *name =
        info && require(document, info, "index") ? image_name(reader, texture) : NULL;
    if (!name) {
        return (TextureOutputs){constant(1), constant(1)};
    }
    const json_t *sampler = get_linked(document, texture, "sampler", "samplers");
    const size_t wraps[2] = {get_wrap(document, sampler, "wrapS"),
                             get_wrap(document, sampler, "wrapT")};
    const size_t wrap = wraps[0] == wraps[1] ? wraps[0] : WRAP_CLAMP;
    const GraphInput uv = coordinates(document, builder, info);
    const size_t node = build_image(builder, name, is_color);
    build_input(builder, node, "vector",
                wraps[0] == wraps[1] ? uv : wrap_each_axis(builder, uv, wraps));
    build_setting(builder, node, "extension",
                  wrap == WRAP_CLAMP    ? "clamp"
                  : wrap == WRAP_MIRROR ? "mirror"
                                        : "periodic");
    if (get_size(document, sampler, "magFilter", 0) == FILTER_NEAREST) {
        build_setting(builder, node, "interpolation", "closest");
    }
    return (TextureOutputs){output_of(node, "color"), output_of(node, "alpha")};
}

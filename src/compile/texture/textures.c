/* Lists the image files and UDIM tiles that shader nodes name, each with its colour space. */
#include "compile/texture/textures.h"

#include "base/filesystem.h"
#include "base/hash.h"
#include "kernel/data/nodes/modes.h"

#include <string.h>

enum { FIRST_TILE = 1001, LAST_TILE = 2000, TILES_PER_ROW = 10 };

const EmbeddedImage *embedded_image(const Scene *scene, const char *name)
{
    for (size_t i = 0; i < scene->images.count; i++) {
        if (strcmp(scene->images.items[i].name, name) == 0) {
            return &scene->images.items[i];
        }
    }
    return NULL;
}

static const char *file_name(const ShaderNode *node)
{
    const char *name = node_value(node, "filename")->text;
    return name ? name : "";
}

/* The name with a tile's number in place of <UDIM>, or its column and row in that of <UVTILE>. */
static char *tile_path(const char *name, uint32_t tile, Error *error)
{
    const char *token = strstr(name, "<UDIM>");
    if (token) {
        return string_format(error, "%.*s%u%s", (int)(token - name), name, tile,
                             token + strlen("<UDIM>"));
    }
    token = strstr(name, "<UVTILE>");
    if (token) {
        return string_format(error, "%.*su%u_v%u%s", (int)(token - name), name,
                             (tile - FIRST_TILE) % TILES_PER_ROW + 1,
                             (tile - FIRST_TILE) / TILES_PER_ROW + 1, token + strlen("<UVTILE>"));
    }
    return string_copy(name, error);
}

static bool add_texture(TextureSet *set, TextureSlot texture, bool only_if_present, Error *error)
{
    const char *name = texture.name;
    texture.path = texture.tile ? tile_path(name, texture.tile, error) : string_copy(name, error);
    if (texture.path && only_if_present && !embedded_image(set->scene, texture.path) &&
        !file_exists(texture.path)) {
        memory_free(texture.path);
        return true;
    }
    if (!texture.path || !ARRAY_PUSH(&set->textures, texture, error)) {
        memory_free(texture.path);
        return false;
    }
    return true;
}

static FloatArray listed_tiles(const ShaderNode *node)
{
    return field_find(node->type->sockets, "tiles") ? node_value(node, "tiles")->floats
                                                    : (FloatArray){0};
}

/* Without a list, a name with a token stands for every tile that exists. */
static bool add_tiles(TextureSet *set, TextureSlot texture, Error *error)
{
    const FloatArray tiles = listed_tiles(texture.node);
    for (size_t i = 0; i < tiles.count; i++) {
        const float tile = tiles.items[i];
        if (!(tile >= FIRST_TILE && tile <= LAST_TILE) || tile != floorf(tile)) {
            return FAIL(error, CLEAVE_ERROR_INPUT, "%g is not a UDIM tile, which are %d to %d",
                        (double)tile, FIRST_TILE, LAST_TILE);
        }
        texture.tile = (uint32_t)tile;
        if (!add_texture(set, texture, false, error)) {
            return false;
        }
    }
    const char *name = texture.name;
    if (!tiles.count && (strstr(name, "<UDIM>") || strstr(name, "<UVTILE>"))) {
        for (texture.tile = FIRST_TILE; texture.tile <= LAST_TILE; texture.tile++) {
            if (!add_texture(set, texture, true, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool same_images(const TextureSlot *a, const TextureSlot *b)
{
    if (a->color_space != b->color_space || a->curve_digest != b->curve_digest ||
        a->alpha_type != b->alpha_type || strcmp(a->name, b->name) != 0) {
        return false;
    }
    const FloatArray ours = listed_tiles(a->node);
    const FloatArray theirs = listed_tiles(b->node);
    size_t same = 0;
    while (same < ours.count && same < theirs.count && ours.items[same] == theirs.items[same]) {
        same++;
    }
    return same == ours.count && same == theirs.count;
}

static bool add_images(TextureSet *set, TextureSlot wanted, Error *error)
{
    const size_t first = set->textures.count;
    if (!add_tiles(set, wanted, error)) {
        return false;
    }
    if (set->textures.count == first) {
        return add_texture(set, wanted, false, error);
    }
    set->textures.items[first].tile_count = (uint32_t)(set->textures.count - first);
    return true;
}

/* What a node asks for; its path is not set. */
static TextureSlot wanted_by(const TextureSet *set, const ShaderNode *node)
{
    const ColorDecoding decoding = scene_colors_decoding(&set->colors, node);
    const GreyCurve curve = grey_curve_of(&decoding);
    uint64_t curve_digest = 0;
    if (grey_curve_exists(&curve)) {
        HASH_VALUE(&curve_digest, curve);
    }
    return (TextureSlot){.node = node,
                         .name = file_name(node),
                         .color_space = decoding.encoding,
                         .curve_digest = curve_digest,
                         .alpha_type = node_value(node, "alpha_type")->integer};
}

uint32_t textures_find(const TextureSet *set, const ShaderNode *node)
{
    const TextureSlot wanted = wanted_by(set, node);
    for (size_t i = 0; i < set->textures.count; i += MAX(set->textures.items[i].tile_count, 1)) {
        if (same_images(&set->textures.items[i], &wanted)) {
            return (uint32_t)i;
        }
    }
    return NONE;
}

bool textures_request(TextureSet *set, const ShaderNode *node, TextureRange *range, Error *error)
{
    if (!scene_colors_request(&set->colors, node, error)) {
        return false;
    }
    const TextureSlot wanted = wanted_by(set, node);
    const size_t index = MIN(textures_find(set, node), set->textures.count);
    const bool is_new = index == set->textures.count;
    if (is_new && !add_images(set, wanted, error)) {
        return false;
    }
    *range = (TextureRange){(uint32_t)index, set->textures.items[index].tile_count,
                            wanted.color_space != COLOR_DATA &&
                                wanted.alpha_type < ALPHA_CHANNEL_PACKED};
    return true;
}

void textures_release(TextureSet *set)
{
    for (size_t i = 0; i < set->textures.count; i++) {
        memory_free(set->textures.items[i].path);
    }
    ARRAY_FREE(&set->textures);
    scene_colors_release(&set->colors);
}

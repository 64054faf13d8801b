/* Our tiles overlap and count from the bottom, so each is pieced together from the file's. */
#include "compile/texture/tx_tiles.h"

#include "base/filesystem.h"
#include "base/hash.h"
#include "image/mip_file.h"

typedef struct TxTiles {
    TileSource base;
    TextureRecipe recipe;
    char *path;
    MipFile file;
} TxTiles;

/* Along one axis: texels of a level, and where in a tile they go. */
typedef struct TexelStrip {
    uint32_t first, count, place;
} TexelStrip;

static TexelImage level_form(const TxTiles *tiles, uint32_t level)
{
    TextureRecipe recipe = tiles->recipe;
    recipe.halvings += level;
    return recipe_form(&recipe);
}

static uint32_t tiles_of_level(const TxTiles *tiles, uint32_t level)
{
    const TexelImage form = level_form(tiles, level);
    return tile_count(form.width, form.height, form.format);
}

/* The second strip is the texel that the last tile wraps round to, and is empty for the others. */
static void find_strips(uint32_t tile, uint32_t tile_size, uint32_t size, TexelStrip strips[2])
{
    const uint32_t first = tile * tile_size, count = MIN(tile_size + 1, size - first);
    strips[0] = (TexelStrip){first, count, 0};
    strips[1] = (TexelStrip){0, count <= tile_size, count};
}

static bool read_pixels(const TxTiles *tiles, uint32_t level, uint32_t tile, const Image *pixels,
                        Error *error)
{
    const TexelImage form = level_form(tiles, level);
    const uint32_t across = tiles_across(form.width, form.format);
    TexelStrip columns[2], rows[2];
    find_strips(tile % across, tile_width(form.format), form.width, columns);
    find_strips(tile / across, tile_height(form.format), form.height, rows);
    bool ok = true;
    for (size_t i = 0; ok && i < 4; i++) {
        const TexelStrip x = columns[i % 2], y = rows[i / 2];
        Image part = *pixels;
        part.width = x.count;
        part.height = y.count;
        part.row_padding = (pixels->width - x.count) * image_pixel_bytes(pixels);
        if (x.count && y.count) {
            part.pixels = image_pixel(pixels, x.place, pixels->height - y.place - y.count);
            const MipPlace corner = {tiles->recipe.halvings + level, x.first,
                                     form.height - y.first - y.count};
            ok = mip_file_read(&tiles->file, corner, &part, error);
        }
    }
    return ok;
}

static bool read_tile(TileSource *source, uint32_t tile, void *texels, Error *error)
{
    const TxTiles *tiles = (TxTiles *)source;
    uint32_t level = 0;
    while (tile >= tiles_of_level(tiles, level)) {
        tile -= tiles_of_level(tiles, level++);
    }
    const uint32_t format = level_form(tiles, 0).format;
    TexelImage target = {tile_width(format) + 1, tile_height(format) + 1, format, texels};
    float samples[TILE_BYTES / sizeof(float)] = {0};
    TextureRecipe piece = tiles->recipe;
    piece.halvings = 0;
    piece.picture.width = target.width;
    piece.picture.height = target.height;
    piece.picture.pixels = samples;
    return read_pixels(tiles, level, tile, &piece.picture, error) &&
           recipe_pack(&piece, &target, 1, error);
}

static void destroy(TileSource *source)
{
    TxTiles *tiles = (TxTiles *)source;
    mip_file_close(&tiles->file);
    memory_free(tiles->path);
    memory_free(tiles);
}

/* Levels go down to the first that is a single tile. A file ends with that one, so reading it also
 * finds a file that is cut off. */
static bool read_last_level(TxTiles *tiles, uint64_t *digest)
{
    uint32_t last = 0, page = 0;
    while (tiles_of_level(tiles, last) > 1) {
        page += tiles_of_level(tiles, last++);
    }
    tiles->base.levels = last + 1;
    float texels[TILE_BYTES / sizeof(float)];
    FileStatus file;
    if (tiles->recipe.halvings + last >= tiles->file.levels.count ||
        !read_tile(&tiles->base, page, texels, NULL) || !file_status(tiles->path, &file)) {
        return false;
    }
    const TexelImage form = level_form(tiles, 0);
    const uint64_t marks[] = {form.width, form.height, form.format, file.size};
    *digest = 0;
    HASH_VALUE(digest, marks);
    HASH_VALUE(digest, texels);
    hash_text(digest, tiles->file.levels.fingerprint);
    return true;
}

TileSource *tx_tiles_open(const TextureRecipe *recipe, uint64_t *digest)
{
    if (recipe->source.bytes || recipe->picture.pixels || !is_mip_file(recipe->source.name) ||
        !recipe_packs_in_parts(recipe)) {
        return NULL;
    }
    TxTiles *tiles = NEW(TxTiles, 1, NULL);
    char *path = string_copy(recipe->source.name, NULL);
    if (!tiles || !path || !mip_file_open(&tiles->file, path, &recipe->picture)) {
        memory_free(path);
        memory_free(tiles);
        return NULL;
    }
    tiles->base = (TileSource){read_tile, destroy, .rounds_down = true};
    tiles->recipe = *recipe;
    tiles->recipe.source.name = tiles->path = path;
    if (!read_last_level(tiles, digest)) {
        destroy(&tiles->base);
        return NULL;
    }
    return &tiles->base;
}

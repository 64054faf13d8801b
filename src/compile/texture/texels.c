/* Loads the surveyed textures in parallel: into `texels`, or as tiles that are read on demand. */
#include "compile/texture/texels.h"

#include "base/parallel.h"
#include "compile/texture/image_cache.h"
#include "compile/texture/survey.h"
#include "compile/texture/tile_file.h"
#include "compile/texture/tx_tiles.h"
#include "kernel/data/features.h"

#include <stdatomic.h>
#include <string.h>

static const uint8_t magenta[16] = {255, 0, 255, 255};

typedef struct TextureLoadJob {
    TextureSet *set;
    CompiledScene *compiled;
    size_t first_new; /* Of the cached images. */
    int threads_per_image;
    atomic_uint tiled, refused; /* Images, as in TileFileInfo. */
} TextureLoadJob;

/* A paged image also gets room for one texel, in case it turns out damaged. */
static bool allocate_texels(TextureSet *set, CompiledScene *compiled, Error *error)
{
    uint64_t words = compiled->texels.count;
    for (size_t i = 0; i < set->textures.count; i++) {
        TextureSlot *texture = &set->textures.items[i];
        if (texture->image != NONE) {
            continue;
        }
        const uint64_t bytes = MAX(texture->is_paged ? 0 : texture->bytes, sizeof magenta);
        const CachedImage cached = {.texels = {words, bytes / 4}};
        texture->image = (uint32_t)compiled->cache.images.count;
        words += cached.texels.count;
        if (!ARRAY_PUSH(&compiled->cache.images, cached, error)) {
            return false;
        }
        if (words > UINT32_MAX) {
            return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                        "the masks of cut-outs take more than 16 GiB");
        }
    }
    return ARRAY_EXTEND(&compiled->texels, words - compiled->texels.count, error);
}

static void note_texels(CachedImage *cached, const TexelImage *image)
{
    cached->digest = texel_image_digest(image);
    cached->width = image->width;
    cached->height = image->height;
    cached->format = image->format;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): `image` writes them. */
static bool load_whole(const TextureLoadJob *job, TextureSlot *texture, CachedImage *cached,
                       uint8_t *texels)
{
    TexelImage image = recipe_form(&texture->recipe);
    image.texels = texels;
    const bool ok =
        recipe_pack(&texture->recipe, &image, job->threads_per_image, &texture->problem);
    if (ok) {
        note_texels(cached, &image);
    }
    return ok;
}

static bool load_paged(TextureLoadJob *job, TextureSlot *texture, CachedImage *cached)
{
    const TexelImage form = recipe_form(&texture->recipe);
    TileFileInfo info = {
        .header = {.width = form.width, .height = form.height, .format = form.format}};
    cached->has_mips = job->set->has_mips;
    /* Without mip levels the digest must be that of the whole texture, so all of it is read. */
    cached->tiles = cached->has_mips ? tx_tiles_open(&texture->recipe, &info.header.digest) : NULL;
    if (!cached->tiles) {
        cached->tiles = tile_file_open(&texture->recipe, cached->has_mips, texture->key,
                                       job->threads_per_image, &info, &texture->problem);
    }
    cached->digest = info.header.digest;
    cached->width = info.header.width;
    cached->height = info.header.height;
    cached->format = info.header.format;
    job->tiled += info.was_made;
    job->refused += info.was_refused;
    return cached->tiles != NULL;
}

static bool load_image(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    TextureLoadJob *job = context;
    TextureSlot *texture = &job->set->textures.items[index];
    if (texture->image < job->first_new) {
        return true;
    }
    CachedImage *cached = &job->compiled->cache.images.items[texture->image];
    uint8_t *texels = (uint8_t *)(job->compiled->texels.items + cached->texels.first);
    memcpy(texels, magenta, sizeof magenta);
    const bool has_picture = texture->used && !texture->problem.status;
    if (has_picture && (texture->is_paged ? load_paged(job, texture, cached)
                                          : load_whole(job, texture, cached, texels))) {
        cached->key = texture->key;
        cached->header = texture->recipe.picture;
        cached->header.pixels = NULL;
        return true;
    }
    const uint32_t encoding = texture->color_space <= COLOR_SRGB ? TEXTURE_SRGB : 0;
    memcpy(texels, magenta, sizeof magenta);
    note_texels(cached, &(TexelImage){1, 1, TEXELS_BYTE4 | encoding, texels});
    return !has_picture || texture_tolerate(texture, error);
}

static uint32_t level_side(const TileSource *source, uint32_t side, uint32_t level)
{
    return source->rounds_down ? MAX(side >> level, 1) : mip_size(side, level);
}

/* Appends a record for each level, and points the texture's own record at the first. The size in
 * that record only chooses among them. */
static bool add_levels(CompiledScene *compiled, size_t index, TileSource *source,
                       float detail_scale, Error *error)
{
    PagedImages *paged = &compiled->paged;
    TextureData *texture = &compiled->textures.items[index];
    texture->format |= TEXTURE_PAGED | (source->levels - 1) << TEXTURE_LEVEL_SHIFT;
    texture->offset = (uint32_t)compiled->textures.count;
    const TextureData first = *texture;
    texture->width = (uint32_t)fminf((float)first.width / detail_scale, 1e9f);
    texture->height = (uint32_t)fminf((float)first.height / detail_scale, 1e9f);
    bool ok = ARRAY_PUSH(&paged->images, ((PagedImage){paged->page_count, source}), error);
    for (uint32_t i = 0; ok && i < source->levels; i++) {
        const TextureData level = {level_side(source, first.width, i),
                                   level_side(source, first.height, i), first.format,
                                   paged->page_count};
        paged->page_count += tile_count(level.width, level.height, level.format);
        ok = ARRAY_PUSH(&compiled->textures, level, error) &&
             (paged->page_count <= MAX_TEXTURE_PAGES ||
              FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "the textures take more than 1 TiB"));
    }
    compiled->needs.features |= FEATURE_PAGED_TEXTURES;
    return ok;
}

static bool describe_texture(const TextureLoadJob *job, size_t index, Error *error)
{
    CompiledScene *compiled = job->compiled;
    const TextureSlot *texture = &job->set->textures.items[index];
    const CachedImage *cached = &compiled->cache.images.items[texture->image];
    const Error *problem = &texture->problem;
    /* The add-on knows the first of these warnings by its words. */
    if (problem->status &&
        !log_warning(job->set->log, error, "%s; it %swill be magenta", problem->message,
                     problem->status == CLEAVE_ERROR_INPUT ? "cannot be decoded, and " : "")) {
        return false;
    }
    compiled->textures.items[index] = (TextureData){
        cached->width, cached->height, cached->format | texture->tile << TEXTURE_TILE_SHIFT,
        (uint32_t)cached->texels.first};
    compiled->work.images += texture->image >= job->first_new && cached->key;
    compiled->needs.features |=
        (cached->format & TEXTURE_TEXELS) >= TEXELS_HALF4 ? FEATURE_16_BIT_TEXELS : 0;
    HASH_VALUE(&compiled->images_digest, cached->digest);
    return !cached->tiles ||
           add_levels(compiled, index, cached->tiles, texture->detail_scale, error);
}

/* An image that is tiled or shrunk takes up to three times its size while that is done. */
static size_t images_at_once(const TextureSet *set, const CompileOptions *options, int threads)
{
    uint64_t largest = 1, count = 0;
    for (size_t i = 0; i < set->textures.count; i++) {
        const TextureSlot *texture = &set->textures.items[i];
        if (texture->image == NONE && (texture->is_paged || texture->recipe.halvings)) {
            const Image *picture = &texture->recipe.picture;
            const uint32_t shift = texel_shift(recipe_form(&texture->recipe).format);
            largest = MAX(largest, 3 * ((uint64_t)picture->width * picture->height << shift));
        }
        count += texture->image == NONE && texture->bytes;
    }
    const uint64_t host = machine_memory_bytes() / 2;
    const uint64_t room = options->device_bytes ? MIN(options->device_bytes, host) : host;
    return MAX(MIN(MIN(room / largest, count), (uint64_t)threads), 1);
}

static void report_tiling(const TextureLoadJob *job)
{
    const TextureSet *set = job->set;
    if (job->tiled) {
        log_status(set->log, "Cut %u textures into tiles", (unsigned)job->tiled);
    }
    if (job->refused) {
        log_status(set->log,
                   "The cache folder is full or read-only, so their tiles stay in memory");
    }
    if (job->compiled->paged.page_count && !set->has_mips) {
        log_status(set->log, "The textures do not fit, and are loaded on demand at full size; with "
                             "the texture cache on, mip levels would make that quicker");
    }
}

bool textures_load(TextureSet *set, const CompileOptions *options, CompiledScene *compiled,
                   Error *error)
{
    textures_choose_paging(set, options);
    image_cache_find(set, options, compiled);
    const int threads = options->threads > 0 ? options->threads : core_count();
    const size_t count = set->textures.count;
    const int at_once = (int)images_at_once(set, options, threads);
    const bool is_busy = at_once == threads && count >= (size_t)threads * 2;
    TextureLoadJob job = {set, compiled, compiled->cache.images.count,
                          .threads_per_image = is_busy ? 1 : threads};
    bool ok = ARRAY_RESIZE(&compiled->textures, count, error) &&
              allocate_texels(set, compiled, error) &&
              parallel_for(at_once, count, 1, load_image, &job, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = describe_texture(&job, i, error);
    }
    if (set->has_mips) {
        hash_text(&compiled->images_digest, "mip levels");
    }
    report_tiling(&job);
    return ok && (!job.tiled || tile_files_prune(set->log, error));
}

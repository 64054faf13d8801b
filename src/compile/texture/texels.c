/* Loads the textures' images: reads all their headers, makes room, and decodes them in parallel. */
#include "compile/texture/texels.h"

#include "base/parallel.h"
#include "compile/texture/image_cache.h"
#include "compile/texture/packing.h"
#include "kernel/data/features.h"

#include <string.h>

static const uint8_t magenta[16] = {255, 0, 255, 255};

/* A texture on its way in. */
typedef struct ImageLoad {
    TextureRecipe recipe;
    bool is_new;   /* The image cache does not have it. */
    Error problem; /* If it has a status, the texture is magenta. */
} ImageLoad;

typedef struct TextureLoadJob {
    TextureSet *set;
    ImageLoad *loads;
    CompiledScene *compiled;
    int threads_per_image;
} TextureLoadJob;

/* As in Cycles, a render goes on without a picture that is missing or damaged. */
static bool tolerate(const TextureSlot *texture, Error *problem, Error *error)
{
    prefix_node_error(texture->node, problem);
    return problem->status == CLEAVE_ERROR_FILE || problem->status == CLEAVE_ERROR_INPUT ||
           FAIL(error, problem->status, "%s", problem->message);
}

static bool find_recipe(const Scene *scene, const TextureSlot *texture, TextureRecipe *recipe,
                        Error *error)
{
    static const uint8_t no_bytes[1];
    *recipe = (TextureRecipe){.source.name = texture->path,
                              .color_space = texture->color_space,
                              .alpha_type = texture->alpha_type};
    const EmbeddedImage *embedded = embedded_image(scene, texture->path);
    if (embedded && embedded->pixels.pixels) {
        recipe->picture = embedded->pixels;
        return true;
    }
    if (embedded) {
        recipe->source.bytes = embedded->encoded.count ? embedded->encoded.items : no_bytes;
        recipe->source.size = embedded->encoded.count;
    }
    return (texture->path[0] || FAIL(error, CLEAVE_ERROR_FILE, "it has no file name")) &&
           image_read_header(&recipe->source, &recipe->picture, error);
}

static bool read_header(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    const TextureLoadJob *job = context;
    const TextureSlot *texture = &job->set->textures.items[index];
    ImageLoad *load = &job->loads[index];
    load->is_new = texture->image == NONE;
    return !load->is_new || !texture->used ||
           find_recipe(job->set->scene, texture, &load->recipe, &load->problem) ||
           tolerate(texture, &load->problem, error);
}

static bool allocate_texels(const TextureLoadJob *job, Error *error)
{
    CompiledScene *compiled = job->compiled;
    uint64_t words = compiled->texels.count;
    for (size_t i = 0; i < job->set->textures.count; i++) {
        TextureSlot *texture = &job->set->textures.items[i];
        const ImageLoad *load = &job->loads[i];
        if (!load->is_new) {
            continue;
        }
        const TexelImage form = texture->used && !load->problem.status
                                    ? recipe_form(&load->recipe)
                                    : (TexelImage){1, 1, TEXELS_BYTE4, NULL};
        const CachedImage cached = {.texels = {words, texel_image_bytes(&form) / 4}};
        texture->image = (uint32_t)compiled->cache.images.count;
        words += cached.texels.count;
        if (!ARRAY_PUSH(&compiled->cache.images, cached, error)) {
            return false;
        }
        if (words > UINT32_MAX) {
            return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "the textures take more than 16 GiB");
        }
    }
    return ARRAY_EXTEND(&compiled->texels, words - compiled->texels.count, error);
}

static bool load_image(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    const TextureLoadJob *job = context;
    const TextureSlot *texture = &job->set->textures.items[index];
    ImageLoad *load = &job->loads[index];
    if (!load->is_new) {
        return true;
    }
    CachedImage *cached = &job->compiled->cache.images.items[texture->image];
    TexelImage image = recipe_form(&load->recipe);
    image.texels = (uint8_t *)(job->compiled->texels.items + cached->texels.first);
    if (texture->used && !load->problem.status &&
        !recipe_pack(&load->recipe, &image, job->threads_per_image, &load->problem) &&
        !tolerate(texture, &load->problem, error)) {
        return false;
    }
    if (!texture->used || load->problem.status) {
        const uint32_t encoding = texture->color_space <= COLOR_SRGB ? TEXTURE_SRGB : 0;
        image = (TexelImage){1, 1, TEXELS_BYTE4 | encoding, image.texels};
        memcpy(image.texels, magenta, sizeof magenta);
    }
    cached->key = load->problem.status ? 0 : texture->key;
    cached->digest = texel_image_digest(&image);
    cached->width = image.width;
    cached->height = image.height;
    cached->format = image.format;
    return true;
}

static bool describe_textures(const TextureLoadJob *job, Error *error)
{
    CompiledScene *compiled = job->compiled;
    for (size_t i = 0; i < job->set->textures.count; i++) {
        const TextureSlot *texture = &job->set->textures.items[i];
        const CachedImage *cached = &compiled->cache.images.items[texture->image];
        const Error *problem = &job->loads[i].problem;
        /* The add-on knows the first of these warnings by its words. */
        if (problem->status &&
            !log_warning(job->set->log, error, "%s; it %swill be magenta", problem->message,
                         problem->status == CLEAVE_ERROR_INPUT ? "cannot be decoded, and " : "")) {
            return false;
        }
        compiled->textures.items[i] = (TextureData){
            cached->width, cached->height, cached->format | texture->tile << TEXTURE_TILE_SHIFT,
            (uint32_t)cached->texels.first};
        compiled->work.images += job->loads[i].is_new && cached->key;
        compiled->needs.features |=
            (cached->format & TEXTURE_TEXELS) >= TEXELS_HALF4 ? FEATURE_16_BIT_TEXELS : 0;
        HASH_VALUE(&compiled->images_digest, cached->digest);
    }
    return true;
}

bool textures_load(TextureSet *set, const CompileOptions *options, CompiledScene *compiled,
                   Error *error)
{
    const int threads = options->threads > 0 ? options->threads : core_count();
    const size_t count = set->textures.count;
    TextureLoadJob job = {set, NEW(ImageLoad, count, error), compiled,
                          count < (size_t)threads * 2 ? threads : 1};
    const bool ok =
        job.loads && ARRAY_RESIZE(&compiled->textures, count, error) &&
        image_cache_find(set, options, compiled, error) &&
        parallel_for(threads, count, 1, read_header, &job, error) && allocate_texels(&job, error) &&
        parallel_for(threads, count, 1, load_image, &job, error) && describe_textures(&job, error);
    memory_free(job.loads);
    return ok;
}

/* Learns the size of every texture before any is decoded. */
#include "compile/texture/survey.h"

#include "base/parallel.h"
#include "compile/texture/image_cache.h"
#include "compile/texture/packing.h"
#include "image/mip_file.h"

/* More might not fit a 4 GB card beside the geometry, and paging at full size is very slow. */
#define BYTES_FOR_MIPS (UINT64_C(2) << 30)
/* Traversal reads only whole masks. With mip levels, those beyond this are left to shaders. */
#define WHOLE_MASK_BYTES (UINT64_C(256) << 20)
/* Less than this would not outweigh the smallest tile cache. */
#define LEAST_PAGED_BYTES (UINT64_C(4) << 20)
#define MAX_WHOLE_BYTES (UINT64_C(15) << 30) /* `texels` is indexed by 32-bit words. */

/* Roughly what they come to on a device, with their attributes and BVH. */
enum { BYTES_PER_CORNER = 60, BYTES_PER_COORDINATE = 16, BYTES_PER_OBJECT = 300 };

typedef struct SurveyJob {
    TextureSet *set;
    const CompileCache *cache;
} SurveyJob;

bool texture_tolerate(TextureSlot *texture, Error *error)
{
    Error *problem = &texture->problem;
    prefix_node_error(texture->node, problem);
    return problem->status == CLEAVE_ERROR_FILE || problem->status == CLEAVE_ERROR_INPUT ||
           FAIL(error, problem->status, "%s", problem->message);
}

/* As Cycles' Simplify does, by powers of two. */
static uint32_t count_halvings(const Integrator *settings, float resolution, const Image *picture)
{
    const float side = (float)MAX(picture->width, picture->height);
    const float largest = settings->texture_limit ? (float)settings->texture_limit : side;
    uint32_t halvings = 0;
    while (ldexpf(1, (int)halvings) < side &&
           (ldexpf(1, -(int)halvings) > resolution || ldexpf(side, -(int)halvings) > largest)) {
        halvings++;
    }
    return halvings;
}

/* Cycles has mip levels only for files, and shrinks the rest. */
static void share_resolution(const TextureSet *set, TextureSlot *texture)
{
    const float given = set->scene->integrator.texture_resolution, scale = given > 0 ? given : 1;
    const bool shrinks = !set->has_mips || embedded_image(set->scene, texture->path);
    texture->size_scale = shrinks ? scale : 1;
    texture->detail_scale = shrinks ? 1 : scale;
}

static bool find_picture(const SurveyJob *job, TextureSlot *texture)
{
    static const uint8_t no_bytes[1];
    TextureRecipe *recipe = &texture->recipe;
    const EmbeddedImage *embedded = embedded_image(job->set->scene, texture->path);
    if (embedded && embedded->pixels.pixels) {
        recipe->picture = embedded->pixels;
        return true;
    }
    if (embedded) {
        recipe->source.bytes = embedded->encoded.count ? embedded->encoded.items : no_bytes;
        recipe->source.size = embedded->encoded.count;
    }
    for (size_t i = 0; texture->key && i < job->cache->images.count; i++) {
        if (job->cache->images.items[i].key == texture->key) {
            recipe->picture = job->cache->images.items[i].header;
            return true;
        }
    }
    return (texture->path[0] ||
            FAIL(&texture->problem, CLEAVE_ERROR_FILE, "it has no file name")) &&
           image_read_header(&recipe->source, &recipe->picture, &texture->problem);
}

static bool survey_texture(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    const SurveyJob *job = context;
    const Scene *scene = job->set->scene;
    TextureSlot *texture = &job->set->textures.items[index];
    if (!texture->used) {
        return true;
    }
    share_resolution(job->set, texture);
    texture->key = image_cache_key(scene, job->cache, texture);
    const ColorDecoding decoding = scene_colors_decoding(&job->set->colors, texture->node);
    texture->recipe = (TextureRecipe){.source.name = texture->path,
                                      .color_space = texture->color_space,
                                      .curve = grey_curve_of(&decoding),
                                      .alpha_type = texture->alpha_type};
    if (!find_picture(job, texture)) {
        return texture_tolerate(texture, error);
    }
    texture->recipe.halvings =
        count_halvings(&scene->integrator, texture->size_scale, &texture->recipe.picture);
    const TexelImage form = recipe_form(&texture->recipe);
    texture->bytes = texel_image_bytes(&form);
    return true;
}

bool textures_survey(TextureSet *set, const CompileOptions *options, CompileCache *cache,
                     Error *error)
{
    SurveyJob job = {set, cache};
    return digest_cache_update(&cache->image_digests, set->scene, PART_IMAGES, options->threads,
                               error) &&
           parallel_for(options->threads, set->textures.count, 1, survey_texture, &job, error);
}

static uint64_t total_bytes(const TextureSet *set)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < set->textures.count; i++) {
        bytes += set->textures.items[i].bytes;
    }
    return bytes;
}

bool textures_call_for_mips(const TextureSet *set)
{
    bool has_tx = false;
    for (size_t i = 0; i < set->textures.count; i++) {
        const TextureSlot *texture = &set->textures.items[i];
        const uint64_t unshrunk_bytes = texture->bytes << (2 * texture->recipe.halvings);
        has_tx |= unshrunk_bytes > TILE_BYTES && is_mip_file(texture->path);
    }
    return has_tx || total_bytes(set) > BYTES_FOR_MIPS;
}

static bool fit_whole(const TextureSet *set, const CompileOptions *options)
{
    const Scene *scene = set->scene;
    const uint64_t textures = total_bytes(set);
    uint64_t rest = scene->objects.count * BYTES_PER_OBJECT;
    for (size_t i = 0; i < scene->geometries.count; i++) {
        const Geometry *geometry = &scene->geometries.items[i];
        rest += geometry->corners.count * BYTES_PER_CORNER +
                geometry->positions.count * BYTES_PER_COORDINATE;
    }
    /* An eighth is left for the film and the paths. */
    return textures < LEAST_PAGED_BYTES ||
           (textures < MAX_WHOLE_BYTES &&
            (!options->device_bytes || textures + rest <= options->device_bytes / 8 * 7));
}

void textures_choose_paging(TextureSet *set, const CompileOptions *options)
{
    const bool pages = set->has_mips || !fit_whole(set, options);
    uint64_t mask_room = set->has_mips ? WHOLE_MASK_BYTES : UINT64_MAX;
    for (size_t i = 0; i < set->textures.count; i++) {
        TextureSlot *texture = &set->textures.items[i];
        const bool is_whole_mask = texture->is_mask && texture->bytes <= mask_room;
        mask_room -= is_whole_mask ? texture->bytes : 0;
        texture->is_paged = pages && !is_whole_mask && texture->bytes > TILE_BYTES;
    }
}

/* Reads pictures, in parallel, and packs them as the kernel wants them. */
#include "base/parallel.h"
#include "compile/pictures.h"
#include "compile/shader/order.h"
#include "compile/shader/textures.h"
#include "formats/image/image.h"
#include "kernel/data/nodes/modes.h"

#include <string.h>

/* Tasks start on whole words of texels. */
enum { PIXELS_A_TASK = 1 << 18 };

typedef struct Picture {
    Image image;
    bool owned;   /* Else its pixels are the scene's, or static. */
    bool missing; /* `problem` says why. */
    Error problem;
} Picture;

typedef struct Loading {
    TextureSet *set;
    Picture *pictures;
    CompiledScene *compiled;
    int threads_a_picture;
} Loading;

static bool read_picture(const Scene *scene, const char *path, Picture *picture)
{
    const EmbeddedImage *embedded = embedded_image(scene, path);
    if (embedded && embedded->pixels.pixels) {
        picture->image = embedded->pixels;
        return true;
    }
    if (!path[0]) {
        return FAIL(&picture->problem, CLEAVE_ERROR_FILE, "it has no file name");
    }
    picture->owned = embedded ? image_decode(path, embedded->encoded.items, embedded->encoded.count,
                                             &picture->image, &picture->problem)
                              : image_read(path, &picture->image, &picture->problem);
    return picture->owned;
}

static bool read_pictures(void *context, size_t begin, size_t end, Error *error)
{
    static uint8_t magenta[] = {255, 0, 255};
    const Loading *loading = context;
    for (size_t i = begin; i < end; i++) {
        const Texture *texture = &loading->set->textures.items[i];
        Picture *picture = &loading->pictures[i];
        if (texture->picture != NONE ||
            (texture->used && read_picture(loading->set->scene, texture->path, picture))) {
            continue;
        }
        picture->image = (Image){1, 1, 3, SAMPLE_UINT8, false, magenta};
        picture->missing = texture->used;
        if (texture->used) {
            blame_node(texture->node, &picture->problem);
        }
        if (texture->used && picture->problem.status != CLEAVE_ERROR_FILE) {
            return FAIL(error, picture->problem.status, "%s", picture->problem.message);
        }
    }
    return true;
}

static uint32_t texel_format(const Image *image)
{
    if (image->channels == 1) {
        return image->type == SAMPLE_UINT8 ? TEXELS_BYTE : TEXELS_FLOAT;
    }
    return image->type == SAMPLE_UINT8    ? TEXELS_BYTE4
           : image->type == SAMPLE_UINT16 ? TEXELS_SHORT4
                                          : TEXELS_FLOAT4;
}

static bool place_textures(const Loading *loading, Error *error)
{
    static const uint64_t texel_bytes[] = {[TEXELS_BYTE4] = 4,
                                           [TEXELS_FLOAT4] = 16,
                                           [TEXELS_SHORT4] = 8,
                                           [TEXELS_BYTE] = 1,
                                           [TEXELS_FLOAT] = 4};
    CompiledScene *compiled = loading->compiled;
    uint64_t words = compiled->texels.count;
    for (size_t i = 0; i < loading->set->textures.count; i++) {
        Texture *texture = &loading->set->textures.items[i];
        const Picture *picture = &loading->pictures[i];
        if (texture->picture != NONE) {
            continue;
        }
        if (picture->missing && !log_warning(loading->set->log, error, "%s; it will be magenta",
                                             picture->problem.message)) {
            return false;
        }
        const Image *image = &picture->image;
        const uint32_t format = texel_format(image);
        const bool encoded = texture->color_space <= COLOR_SRGB && image->type != SAMPLE_FLOAT;
        /* On 16-byte boundaries, so that a texel is one read and lies within one page. */
        const Extent texels = {
            words, ((uint64_t)image->width * image->height * texel_bytes[format] + 15) / 16 * 4};
        const KeptPicture kept = {.key = picture->missing ? 0 : texture->key,
                                  .width = image->width,
                                  .height = image->height,
                                  .format = format | (encoded ? TEXTURE_SRGB : 0),
                                  .texels = texels};
        texture->picture = (uint32_t)compiled->kept.pictures.count;
        compiled->work.pictures += kept.key != 0;
        words += texels.count;
        if (!ARRAY_PUSH(&compiled->kept.pictures, kept, error)) {
            return false;
        }
        if (words > UINT32_MAX) {
            return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "the textures take more than 16 GiB");
        }
    }
    return ARRAY_EXTEND(&compiled->texels, words - compiled->texels.count, error);
}

/* How a picture's samples become texels. */
typedef struct Recipe {
    bool opaque, associate, decode;
} Recipe;

static Recipe recipe_for(const Texture *texture, const Image *image)
{
    const bool opaque = image->channels % 2 == 1 || texture->alpha_type == ALPHA_IGNORE;
    const bool straight = texture->alpha_type == ALPHA_UNASSOCIATED ||
                          (texture->alpha_type == ALPHA_AUTO && !image->premultiplied);
    return (Recipe){opaque, !opaque && straight && texture->color_space != COLOR_DATA,
                    texture->color_space == COLOR_SRGB};
}

/* Integers keep their own scale, and are multiplied by alpha as they are, not linearly. */
static inline void integer_texel(const Image *image, size_t pixel, Recipe recipe, uint32_t full,
                                 uint32_t rgba[4])
{
    const size_t channels = (size_t)image->channels;
    for (size_t i = 0; i < 4; i++) {
        const size_t at = pixel * channels + (i == 3 ? channels - 1 : channels < 3 ? 0 : i);
        rgba[i] = full == UINT8_MAX ? ((const uint8_t *)image->pixels)[at]
                                    : ((const uint16_t *)image->pixels)[at];
    }
    rgba[3] = recipe.opaque ? full : rgba[3];
    for (size_t i = 0; i < 3 && recipe.associate; i++) {
        rgba[i] = rgba[i] * rgba[3] / full;
    }
}

static void float_texel(const Image *image, size_t pixel, Recipe recipe, float rgba[4])
{
    const float *samples = (const float *)image->pixels + pixel * (size_t)image->channels;
    rgba[3] = recipe.opaque ? 1 : samples[image->channels - 1];
    for (int i = 0; i < 3; i++) {
        float value = samples[image->channels < 3 ? 0 : i];
        if (recipe.decode) {
            value =
                value < 0.04045f ? fmaxf(value, 0) / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
        }
        rgba[i] = recipe.associate ? value * rgba[3] : value;
    }
    if (!isfinite(rgba[0]) || !isfinite(rgba[1]) || !isfinite(rgba[2]) || !isfinite(rgba[3])) {
        memset(rgba, 0, 4 * sizeof *rgba);
    }
}

static void pack_texel(const Image *image, size_t pixel, Recipe recipe, uint32_t *texels, size_t at)
{
    const bool grey = image->channels == 1;
    uint32_t whole[4];
    float real[4];
    if (image->type == SAMPLE_UINT8) {
        integer_texel(image, pixel, recipe, UINT8_MAX, whole);
        if (grey) {
            texels[at / 4] = (at % 4 ? texels[at / 4] : 0) | whole[0] << (at % 4 * 8);
        } else {
            texels[at] = whole[0] | whole[1] << 8 | whole[2] << 16 | whole[3] << 24;
        }
    } else if (image->type == SAMPLE_FLOAT) {
        float_texel(image, pixel, recipe, real);
        memcpy(&texels[grey ? at : 4 * at], real, grey ? sizeof *real : sizeof real);
    } else {
        integer_texel(image, pixel, recipe, UINT16_MAX, whole);
        if (grey) {
            real[0] = (float)whole[0] / UINT16_MAX;
            memcpy(&texels[at], real, sizeof *real);
        } else {
            texels[2 * at] = whole[0] | whole[1] << 16;
            texels[2 * at + 1] = whole[2] | whole[3] << 16;
        }
    }
}

static void picture_release(Picture *picture)
{
    if (picture->owned) {
        memory_free(picture->image.pixels);
        picture->owned = false;
    }
}

typedef struct Packing {
    Image image;
    Recipe recipe;
    uint32_t *texels;
} Packing;

static bool pack_pixels(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const Packing job = *(const Packing *)context;
    const size_t width = job.image.width;
    for (size_t y = begin / width; y * width < end; y++) {
        const size_t row = (job.image.height - 1 - y) * width;
        for (size_t at = MAX(begin, y * width); at < MIN(end, (y + 1) * width); at++) {
            pack_texel(&job.image, row + at - y * width, job.recipe, job.texels, at);
        }
    }
    return true;
}

static bool pack_pictures(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const Loading *loading = context;
    for (size_t i = begin; i < end; i++) {
        const Image image = loading->pictures[i].image;
        const Texture *texture = &loading->set->textures.items[i];
        if (!image.pixels) {
            continue;
        }
        KeptPicture *kept = &loading->compiled->kept.pictures.items[texture->picture];
        uint32_t *texels = loading->compiled->texels.items + kept->texels.first;
        Packing job = {image, recipe_for(texture, &image), texels};
        memset(texels + kept->texels.count - 4, 0, 4 * sizeof *texels); /* The padding. */
        parallel_for(loading->threads_a_picture, (size_t)image.width * image.height, PIXELS_A_TASK,
                     pack_pixels, &job, NULL);
        picture_release(&loading->pictures[i]);
        const uint32_t form[] = {kept->width, kept->height, kept->format};
        HASH_VALUE(&kept->digest, form);
        hash_bytes(&kept->digest, texels, kept->texels.count * sizeof *texels);
    }
    return true;
}

static void describe_textures(const TextureSet *set, CompiledScene *compiled)
{
    for (size_t i = 0; i < set->textures.count; i++) {
        const Texture *texture = &set->textures.items[i];
        const KeptPicture *kept = &compiled->kept.pictures.items[texture->picture];
        compiled->textures.items[i] = (TextureData){
            kept->width, kept->height, kept->format | texture->tile << TEXTURE_TILE_SHIFT,
            (uint32_t)kept->texels.first};
        HASH_VALUE(&compiled->pictures_digest, kept->digest);
    }
}

bool textures_load(TextureSet *set, const CompileOptions *options, CompiledScene *compiled,
                   Error *error)
{
    const int threads = options->threads > 0 ? options->threads : core_count();
    const size_t count = set->textures.count;
    Loading loading = {set, NEW(Picture, count, error), compiled,
                       count < (size_t)threads * 2 ? threads : 1};
    if (!loading.pictures) {
        return false;
    }
    const bool ok = ARRAY_RESIZE(&compiled->textures, count, error) &&
                    pictures_find(set, options, compiled, error) &&
                    parallel_for(threads, count, 1, read_pictures, &loading, error) &&
                    place_textures(&loading, error) &&
                    parallel_for(threads, count, 1, pack_pictures, &loading, error);
    if (ok) {
        describe_textures(set, compiled);
    }
    for (size_t i = 0; i < count; i++) {
        picture_release(&loading.pictures[i]);
    }
    memory_free(loading.pictures);
    return ok;
}

/* Decodes images, in parallel, and packs them into the kernel's texel formats. */
#include "compile/texture/texels.h"

#include "base/parallel.h"
#include "compile/texture/image_cache.h"
#include "image/io.h"
#include "kernel/data/nodes/modes.h"

#include <string.h>

/* Tasks start on whole words of texels. */
enum { PIXELS_PER_TASK = 1 << 18 };

typedef struct DecodedImage {
    Image image;
    bool owned;   /* Else its pixels are the scene's, or static. */
    bool missing; /* `problem` says why. */
    Error problem;
} DecodedImage;

typedef struct TextureLoadJob {
    TextureSet *set;
    DecodedImage *images;
    CompiledScene *compiled;
    int threads_per_image;
} TextureLoadJob;

static bool read_image(const Scene *scene, const char *path, DecodedImage *decoded)
{
    const EmbeddedImage *embedded = embedded_image(scene, path);
    if (embedded && embedded->pixels.pixels) {
        decoded->image = embedded->pixels;
        return true;
    }
    if (!path[0]) {
        return FAIL(&decoded->problem, CLEAVE_ERROR_FILE, "it has no file name");
    }
    decoded->owned = embedded ? image_decode(path, embedded->encoded.items, embedded->encoded.count,
                                             &decoded->image, &decoded->problem)
                              : image_read(path, &decoded->image, &decoded->problem);
    return decoded->owned;
}

static bool read_images(void *context, size_t begin, size_t end, Error *error)
{
    static uint8_t magenta[] = {255, 0, 255};
    const TextureLoadJob *loading = context;
    for (size_t i = begin; i < end; i++) {
        const TextureSlot *texture = &loading->set->textures.items[i];
        DecodedImage *decoded = &loading->images[i];
        if (texture->image != NONE ||
            (texture->used && read_image(loading->set->scene, texture->path, decoded))) {
            continue;
        }
        decoded->image = (Image){1, 1, 3, SAMPLE_UINT8, false, magenta};
        decoded->missing = texture->used;
        if (texture->used) {
            prefix_node_error(texture->node, &decoded->problem);
        }
        if (texture->used && decoded->problem.status != CLEAVE_ERROR_FILE) {
            return FAIL(error, decoded->problem.status, "%s", decoded->problem.message);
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

static bool allocate_texels(const TextureLoadJob *loading, Error *error)
{
    static const uint64_t texel_bytes[] = {[TEXELS_BYTE4] = 4,
                                           [TEXELS_FLOAT4] = 16,
                                           [TEXELS_SHORT4] = 8,
                                           [TEXELS_BYTE] = 1,
                                           [TEXELS_FLOAT] = 4};
    CompiledScene *compiled = loading->compiled;
    uint64_t words = compiled->texels.count;
    for (size_t i = 0; i < loading->set->textures.count; i++) {
        TextureSlot *texture = &loading->set->textures.items[i];
        const DecodedImage *decoded = &loading->images[i];
        if (texture->image != NONE) {
            continue;
        }
        if (decoded->missing && !log_warning(loading->set->log, error, "%s; it will be magenta",
                                             decoded->problem.message)) {
            return false;
        }
        const Image *image = &decoded->image;
        const uint32_t format = texel_format(image);
        const bool encoded = texture->color_space <= COLOR_SRGB && image->type != SAMPLE_FLOAT;
        /* On 16-byte boundaries, so that a texel is one read and lies within one page. */
        const Extent texels = {
            words, ((uint64_t)image->width * image->height * texel_bytes[format] + 15) / 16 * 4};
        const CachedImage cached = {.key = decoded->missing ? 0 : texture->key,
                                    .width = image->width,
                                    .height = image->height,
                                    .format = format | (encoded ? TEXTURE_SRGB : 0),
                                    .texels = texels};
        texture->image = (uint32_t)compiled->cache.images.count;
        compiled->work.images += cached.key != 0;
        words += texels.count;
        if (!ARRAY_PUSH(&compiled->cache.images, cached, error)) {
            return false;
        }
        if (words > UINT32_MAX) {
            return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "the textures take more than 16 GiB");
        }
    }
    return ARRAY_EXTEND(&compiled->texels, words - compiled->texels.count, error);
}

/* How an image's samples become texels. */
typedef struct TexelConversion {
    bool opaque, associate, decode;
} TexelConversion;

static TexelConversion conversion_for(const TextureSlot *texture, const Image *image)
{
    const bool opaque = image->channels % 2 == 1 || texture->alpha_type == ALPHA_IGNORE;
    const bool straight = texture->alpha_type == ALPHA_UNASSOCIATED ||
                          (texture->alpha_type == ALPHA_AUTO && !image->premultiplied);
    return (TexelConversion){opaque, !opaque && straight && texture->color_space != COLOR_DATA,
                             texture->color_space == COLOR_SRGB};
}

/* Integers keep their own scale, and are multiplied by alpha as they are, not linearly. */
static inline void integer_texel(const Image *image, size_t pixel, TexelConversion conversion,
                                 uint32_t full, uint32_t rgba[4])
{
    const size_t channels = (size_t)image->channels;
    for (size_t i = 0; i < 4; i++) {
        const size_t at = pixel * channels + (i == 3 ? channels - 1 : channels < 3 ? 0 : i);
        rgba[i] = full == UINT8_MAX ? ((const uint8_t *)image->pixels)[at]
                                    : ((const uint16_t *)image->pixels)[at];
    }
    rgba[3] = conversion.opaque ? full : rgba[3];
    for (size_t i = 0; i < 3 && conversion.associate; i++) {
        rgba[i] = rgba[i] * rgba[3] / full;
    }
}

static void float_texel(const Image *image, size_t pixel, TexelConversion conversion, float rgba[4])
{
    const float *samples = (const float *)image->pixels + pixel * (size_t)image->channels;
    rgba[3] = conversion.opaque ? 1 : samples[image->channels - 1];
    for (int i = 0; i < 3; i++) {
        float value = samples[image->channels < 3 ? 0 : i];
        if (conversion.decode) {
            value =
                value < 0.04045f ? fmaxf(value, 0) / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
        }
        rgba[i] = conversion.associate ? value * rgba[3] : value;
    }
    if (!isfinite(rgba[0]) || !isfinite(rgba[1]) || !isfinite(rgba[2]) || !isfinite(rgba[3])) {
        memset(rgba, 0, 4 * sizeof *rgba);
    }
}

static void pack_texel(const Image *image, size_t pixel, TexelConversion conversion,
                       uint32_t *texels, size_t at)
{
    const bool grey = image->channels == 1;
    uint32_t whole[4];
    float real[4];
    if (image->type == SAMPLE_UINT8) {
        integer_texel(image, pixel, conversion, UINT8_MAX, whole);
        if (grey) {
            texels[at / 4] = (at % 4 ? texels[at / 4] : 0) | whole[0] << (at % 4 * 8);
        } else {
            texels[at] = whole[0] | whole[1] << 8 | whole[2] << 16 | whole[3] << 24;
        }
    } else if (image->type == SAMPLE_FLOAT) {
        float_texel(image, pixel, conversion, real);
        memcpy(&texels[grey ? at : 4 * at], real, grey ? sizeof *real : sizeof real);
    } else {
        integer_texel(image, pixel, conversion, UINT16_MAX, whole);
        if (grey) {
            real[0] = (float)whole[0] / UINT16_MAX;
            memcpy(&texels[at], real, sizeof *real);
        } else {
            texels[2 * at] = whole[0] | whole[1] << 16;
            texels[2 * at + 1] = whole[2] | whole[3] << 16;
        }
    }
}

static void decoded_release(DecodedImage *decoded)
{
    if (decoded->owned) {
        memory_free(decoded->image.pixels);
        decoded->owned = false;
    }
}

typedef struct TexelPackJob {
    Image image;
    TexelConversion conversion;
    uint32_t *texels;
} TexelPackJob;

static bool pack_pixels(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const TexelPackJob job = *(const TexelPackJob *)context;
    const size_t width = job.image.width;
    for (size_t y = begin / width; y * width < end; y++) {
        const size_t row = (job.image.height - 1 - y) * width;
        for (size_t at = MAX(begin, y * width); at < MIN(end, (y + 1) * width); at++) {
            pack_texel(&job.image, row + at - y * width, job.conversion, job.texels, at);
        }
    }
    return true;
}

static bool pack_images(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const TextureLoadJob *loading = context;
    for (size_t i = begin; i < end; i++) {
        const Image image = loading->images[i].image;
        const TextureSlot *texture = &loading->set->textures.items[i];
        if (!image.pixels) {
            continue;
        }
        CachedImage *cached = &loading->compiled->cache.images.items[texture->image];
        uint32_t *texels = loading->compiled->texels.items + cached->texels.first;
        TexelPackJob job = {image, conversion_for(texture, &image), texels};
        memset(texels + cached->texels.count - 4, 0, 4 * sizeof *texels); /* The padding. */
        parallel_for(loading->threads_per_image, (size_t)image.width * image.height,
                     PIXELS_PER_TASK, pack_pixels, &job, NULL);
        decoded_release(&loading->images[i]);
        const uint32_t form[] = {cached->width, cached->height, cached->format};
        HASH_VALUE(&cached->digest, form);
        hash_bytes(&cached->digest, texels, cached->texels.count * sizeof *texels);
    }
    return true;
}

static void describe_textures(const TextureSet *set, CompiledScene *compiled)
{
    for (size_t i = 0; i < set->textures.count; i++) {
        const TextureSlot *texture = &set->textures.items[i];
        const CachedImage *cached = &compiled->cache.images.items[texture->image];
        compiled->textures.items[i] = (TextureData){
            cached->width, cached->height, cached->format | texture->tile << TEXTURE_TILE_SHIFT,
            (uint32_t)cached->texels.first};
        HASH_VALUE(&compiled->images_digest, cached->digest);
    }
}

bool textures_load(TextureSet *set, const CompileOptions *options, CompiledScene *compiled,
                   Error *error)
{
    const int threads = options->threads > 0 ? options->threads : core_count();
    const size_t count = set->textures.count;
    TextureLoadJob loading = {set, NEW(DecodedImage, count, error), compiled,
                              count < (size_t)threads * 2 ? threads : 1};
    if (!loading.images) {
        return false;
    }
    const bool ok = ARRAY_RESIZE(&compiled->textures, count, error) &&
                    image_cache_find(set, options, compiled, error) &&
                    parallel_for(threads, count, 1, read_images, &loading, error) &&
                    allocate_texels(&loading, error) &&
                    parallel_for(threads, count, 1, pack_images, &loading, error);
    if (ok) {
        describe_textures(set, compiled);
    }
    for (size_t i = 0; i < count; i++) {
        decoded_release(&loading.images[i]);
    }
    memory_free(loading.images);
    return ok;
}

/* Decodes a picture into the rows of its texels, and then converts each row where it lies. */
#include "compile/texture/packing.h"

#include "base/parallel.h"
#include "compile/texture/resample.h"
#include "kernel/data/nodes/modes.h"

#include <string.h>

enum { PIXELS_PER_TASK = 1 << 17 };

typedef struct PackJob {
    Image picture;
    const TexelImage *target;
    bool is_opaque, associates, converts;
} PackJob;

static bool is_integer(const Image *picture)
{
    return picture->type == SAMPLE_UINT8 || picture->type == SAMPLE_UINT16;
}

/* Whether its colours must be made linear here. The kernel decodes sRGB integers itself. */
static bool needs_converting(const TextureRecipe *recipe)
{
    return recipe->color_space == COLOR_SRGB && !is_integer(&recipe->picture);
}

/* How such colours are stored depends on the greatest of them. */
bool recipe_packs_in_parts(const TextureRecipe *recipe)
{
    return !needs_converting(recipe);
}

bool recipe_is_associated(const TextureRecipe *recipe)
{
    return recipe->picture.channels % 2 == 0 && recipe->color_space != COLOR_DATA &&
           recipe->alpha_type < ALPHA_CHANNEL_PACKED;
}

TexelImage recipe_form(const TextureRecipe *recipe)
{
    const Image *picture = &recipe->picture;
    const bool is_encoded = recipe->color_space <= COLOR_SRGB && is_integer(picture);
    return (TexelImage){
        MAX(picture->width >> recipe->halvings, 1), MAX(picture->height >> recipe->halvings, 1),
        texel_format(picture->type, picture->channels) | (is_encoded ? TEXTURE_SRGB : 0), NULL};
}

/* Integers are multiplied by alpha as they are, not linearly. */
static inline void pack_integers(const PackJob *job, const void *row, uint32_t full, void *texels)
{
    const size_t channels = (size_t)job->picture.channels, width = job->picture.width;
    const bool is_opaque = job->is_opaque, associates = job->associates;
    for (size_t x = 0; x < width; x++) {
        uint32_t rgba[4];
        for (size_t c = 0; c < 4; c++) {
            const size_t at = x * channels + (c == 3 ? channels - 1 : channels < 3 ? 0 : c);
            rgba[c] = full == UINT8_MAX ? ((const uint8_t *)row)[at] : ((const uint16_t *)row)[at];
        }
        rgba[3] = is_opaque ? full : rgba[3];
        for (size_t c = 0; c < 4; c++) {
            const uint32_t value = associates && c < 3 ? rgba[c] * rgba[3] / full : rgba[c];
            if (full == UINT8_MAX) {
                ((uint8_t *)texels)[4 * x + c] = (uint8_t)value;
            } else {
                ((uint16_t *)texels)[4 * x + c] = (uint16_t)value;
            }
        }
    }
}

/* What pack_colors gives for RGB or RGBA halves that need no arithmetic. */
static void pack_halves(const PackJob *job, const uint8_t *row, uint8_t *texels)
{
    const uint64_t one = UINT64_C(0x3c00) << 48, ones = UINT64_C(0x0001000100010001);
    const size_t width = job->picture.width, step = image_pixel_bytes(&job->picture);
    const bool is_opaque = job->is_opaque;
    for (size_t x = 0; x < width; x++) {
        uint16_t rgb[3], last;
        memcpy(rgb, row + x * step, sizeof rgb);
        memcpy(&last, row + (x + 1) * step - sizeof last, sizeof last);
        uint64_t texel = rgb[0] | (uint64_t)rgb[1] << 16 | (uint64_t)rgb[2] << 32 |
                         (is_opaque ? one : (uint64_t)last << 48);
        /* The exponent of a half that is not finite is full, and so carries into the sign. */
        texel = ((texel & 0x7c00 * ones) + 0x0400 * ones) & 0x8000 * ones ? 0 : texel;
        memcpy(texels + x * sizeof texel, &texel, sizeof texel);
    }
}

static void pack_colors(const PackJob *job, const uint8_t *row, size_t y)
{
    const Image *picture = &job->picture;
    for (size_t x = 0; x < picture->width; x += TEXEL_RUN) {
        Rgba colors[TEXEL_RUN];
        const size_t count = MIN(picture->width - x, TEXEL_RUN);
        samples_load(row + x * image_pixel_bytes(picture), picture->type, picture->channels, count,
                     colors);
        if (job->converts) {
            colors_from_srgb(colors, count);
        }
        for (size_t i = 0; i < count; i++) {
            colors[i][3] = job->is_opaque ? 1 : colors[i][3];
            for (size_t c = 0; c < 3 && job->associates; c++) {
                colors[i][c] *= colors[i][3];
            }
        }
        texels_store(colors, count, job->target->format, texel_at(job->target, x, y));
    }
}

static void pack_row(const PackJob *job, const uint8_t *row, size_t y)
{
    const Image *picture = &job->picture;
    uint8_t *texels = texel_at(job->target, 0, y);
    if (picture->type == SAMPLE_HALF && picture->channels >= 3 && !job->converts &&
        !job->associates) {
        pack_halves(job, row, texels);
    } else if (!is_integer(picture) || job->converts) {
        pack_colors(job, row, y);
    } else if (picture->channels == 1) {
        memcpy(texels, row, picture->width * image_pixel_bytes(picture));
    } else if (picture->type == SAMPLE_UINT8) {
        pack_integers(job, row, UINT8_MAX, texels);
    } else {
        pack_integers(job, row, UINT16_MAX, texels);
    }
}

/* Pictures run from the top and texels from the bottom, so two rows change places. */
static bool pack_row_pairs(void *context, size_t begin, size_t end, Error *error)
{
    const PackJob *job = context;
    const Image *picture = &job->picture;
    const size_t bytes = picture->width * image_pixel_bytes(picture);
    uint8_t *rows = memory_resize(NULL, 2, bytes, error);
    for (size_t y = begin; rows && y < end; y++) {
        const size_t opposite = picture->height - 1 - y;
        memcpy(rows, image_pixel(picture, 0, y), bytes);
        memcpy(rows + bytes, image_pixel(picture, 0, opposite), bytes);
        pack_row(job, rows, opposite);
        pack_row(job, rows + bytes, y);
    }
    memory_free(rows);
    return rows != NULL;
}

/* Cycles filters sRGB floats, and applies their alpha, before it decodes them. Our kernel can do
 * the same only for values up to 1. */
static bool kernel_can_decode(const PackJob *job)
{
    const Image *picture = &job->picture;
    bool fits = true;
    for (size_t i = 0; fits && i < (size_t)picture->width * picture->height; i++) {
        Rgba color;
        samples_load(image_pixel(picture, i % picture->width, i / picture->width), picture->type,
                     picture->channels, 1, &color);
        fits = color[0] <= 1 && color[1] <= 1 && color[2] <= 1;
    }
    return fits;
}

static bool pack_full_size(const TextureRecipe *recipe, TexelImage *target, int threads,
                           Error *error)
{
    const int alpha_type = recipe->alpha_type;
    const bool is_straight = alpha_type == ALPHA_UNASSOCIATED ||
                             (alpha_type == ALPHA_AUTO && !recipe->picture.premultiplied);
    PackJob job = {recipe->picture, target,
                   .is_opaque = recipe->picture.channels % 2 == 1 || alpha_type == ALPHA_IGNORE};
    job.associates = !job.is_opaque && is_straight && recipe->color_space != COLOR_DATA;

    const size_t row_bytes = (size_t)target->width << texel_shift(target->format);
    texel_image_clear_padding(target);
    if (!job.picture.pixels) {
        job.picture.pixels = target->texels;
        job.picture.row_padding = row_bytes - image_row_bytes(&recipe->picture);
        if (!image_read_into(&recipe->source, &job.picture, error)) {
            return false;
        }
    }
    job.converts = needs_converting(recipe);
    if (job.converts && kernel_can_decode(&job)) {
        job.converts = false;
        target->format |= TEXTURE_SRGB;
    }
    return parallel_for(threads, (target->height + 1) / 2, PIXELS_PER_TASK / target->width,
                        pack_row_pairs, &job, error);
}

/* Cycles averages the samples as they are stored, and drops the rows and columns left over. */
bool recipe_pack(const TextureRecipe *recipe, TexelImage *target, int threads, Error *error)
{
    if (!recipe->halvings) {
        return pack_full_size(recipe, target, threads, error);
    }
    TexelImage full = {recipe->picture.width, recipe->picture.height, target->format, NULL};
    full.texels = memory_resize(NULL, texel_image_bytes(&full), 1, error);
    bool ok = full.texels && pack_full_size(recipe, &full, threads, error);
    target->format = full.format;
    const double step = 1U << recipe->halvings;
    const Resampling as_stored = {&full, target, .step_x = step, .step_y = step};
    ok = ok && texels_resample(&as_stored, threads, error);
    memory_free(full.texels);
    return ok;
}

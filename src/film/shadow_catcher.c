/* Composites shadow catchers, from the ratio of shadowed to unshadowed light. */
#include "film/shadow_catcher.h"

#include <string.h>

enum { FOREGROUND, SHADOWED, UNSHADOWED, BACKGROUND, PART_COUNT };
enum { ALPHA = 3, CHANNELS = 4 };

static const struct {
    const char *name, *channels;
    uint32_t sums;
} parts[PART_COUNT] = {{"Catcher Foreground", "RGBA", PASS_COMBINED},
                       {"Catcher Shadowed", "RGBA", PASS_CAUGHT},
                       {"Catcher Bare", "RGB", PASS_BARE},
                       {"Catcher Backdrop", "RGB", PASS_BACKDROP}};

static float saturate(float value)
{
    return fminf(fmaxf(value, 0), 1);
}

/* The alpha of `shadowed` is that of the whole scene. Where there is nothing, the footage stays. */
static void find_factor(const float *shadowed, const float *unshadowed, float *factor)
{
    for (int c = 0; c < ALPHA; c++) {
        factor[c] = unshadowed[c] != 0
                        ? 1 + saturate(shadowed[ALPHA]) * (shadowed[c] / unshadowed[c] - 1)
                        : 1;
    }
}

/* A black layer as dense as the shadow goes under the foreground, and `background`, if there is
 * one, under both. The pixel's alpha is the foreground's at first. */
static void draw_shadow(float *pixel, const float *factor, const float *background)
{
    const float open =
        (1 - saturate(pixel[ALPHA])) * saturate((factor[0] + factor[1] + factor[2]) / 3);
    for (int c = 0; background && c < ALPHA; c++) {
        pixel[c] += background[c] * open;
    }
    pixel[ALPHA] = background ? 1 : 1 - open;
}

/* Alpha is left unclamped, so that it can still be averaged. */
static void find_means(const Film *film, size_t index, int part, float gain, float *means)
{
    const int64_t *sums =
        film_sums(film, index) + film->frame.layout.params.offset[parts[part].sums];
    const uint32_t samples = film->samples[index];
    for (uint32_t c = 0; samples && c < pass_sum_count(parts[part].sums); c++) {
        const float mean = (float)((double)sums[c] / ((double)FILM_ONE * samples));
        means[c] = c == ALPHA ? 1 - mean : mean * gain;
    }
}

static bool film_has_part(const Film *film, int part)
{
    const FilmLayout *layout = &film->frame.layout;
    return part == FOREGROUND ? layout->catcher_mode >= CATCHER_INTO_ALPHA
                              : layout->params.offset[parts[part].sums] != NONE;
}

/* The place in the picture of the region's pixel number `index`. */
static size_t picture_index(const Picture *picture, Tile region, size_t index)
{
    return (region.y + index / region.width) * picture->width + region.x + index % region.width;
}

bool catcher_is_layer(const char *name, const char *channels)
{
    bool found = false;
    for (int part = 0; part < PART_COUNT; part++) {
        found |= !strcmp(name, parts[part].name) && !strcmp(channels, parts[part].channels);
    }
    return found;
}

bool catcher_add_layers(const Film *film, Picture *picture, Error *error)
{
    for (int part = 0; part < PART_COUNT; part++) {
        if (!film_has_part(film, part)) {
            continue;
        }
        const Layer *layer = picture_add_layer(picture, parts[part].name, parts[part].channels,
                                               LAYER_INTERNAL, error);
        if (!layer) {
            return false;
        }
        const float gain = part == SHADOWED || part == UNSHADOWED ? 1 : film->frame.exposure;
        for (size_t i = 0; i < film_pixel_count(film); i++) {
            const size_t pixel = picture_index(picture, picture->region, i);
            find_means(film, i, part, gain, layer->values + pixel * layer->pass.channel_count);
        }
    }
    return true;
}

/* NULL when the picture lacks it. */
static const Layer *part_of(const Picture *picture, int part)
{
    const Layer *layer = picture_layer_named(picture, parts[part].name);
    return layer && layer->kind == LAYER_INTERNAL ? layer : NULL;
}

bool catcher_is_in(const Picture *picture)
{
    return part_of(picture, SHADOWED) && part_of(picture, UNSHADOWED);
}

const Layer *catcher_foreground(const Picture *picture)
{
    const Layer *kept = part_of(picture, FOREGROUND);
    return kept ? kept : &picture->layers.items[0];
}

void catcher_find_factors(const Picture *picture, float *factors)
{
    const float *shadowed = part_of(picture, SHADOWED)->values;
    const float *unshadowed = part_of(picture, UNSHADOWED)->values;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        find_factor(shadowed + CHANNELS * i, unshadowed + 3 * i, factors + 3 * i);
    }
}

void catcher_compose(Picture *picture, const Layer *foreground, const float *factors)
{
    if (!catcher_is_in(picture)) {
        return;
    }
    const Layer *layers[PART_COUNT];
    for (int part = 0; part < PART_COUNT; part++) {
        layers[part] = part_of(picture, part);
    }
    const Layer *pass = picture_find_layer(picture, "shadow_catcher");
    for (size_t i = 0; i < (size_t)picture->region.width * picture->region.height; i++) {
        const size_t at = picture_index(picture, picture->region, i);
        float factor[3];
        if (factors) {
            memcpy(factor, factors + 3 * at, sizeof factor);
        } else {
            find_factor(layers[SHADOWED]->values + CHANNELS * at,
                        layers[UNSHADOWED]->values + 3 * at, factor);
        }
        if (pass) {
            memcpy(pass->values + 3 * at, factor, sizeof factor);
        }
        if (layers[FOREGROUND]) {
            float *pixel = picture->layers.items[0].values + CHANNELS * at;
            memmove(pixel, foreground->values + CHANNELS * at, 3 * sizeof *pixel);
            pixel[ALPHA] = layers[FOREGROUND]->values[CHANNELS * at + ALPHA];
            draw_shadow(pixel, factor,
                        layers[BACKGROUND] ? layers[BACKGROUND]->values + 3 * at : NULL);
        }
    }
}

int64_t *catcher_composed_sums(const Film *film, Error *error)
{
    int64_t *sums = NEW(int64_t, CHANNELS * film_pixel_count(film), error);
    for (size_t i = 0; sums && i < film_pixel_count(film); i++) {
        float means[PART_COUNT][CHANNELS] = {{0}};
        for (int part = 0; part < PART_COUNT; part++) {
            if (film_has_part(film, part)) {
                find_means(film, i, part, 1, means[part]);
            }
        }
        float factor[3];
        float *pixel = means[FOREGROUND];
        find_factor(means[SHADOWED], means[UNSHADOWED], factor);
        draw_shadow(pixel, factor, film_has_part(film, BACKGROUND) ? means[BACKGROUND] : NULL);
        for (size_t c = 0; c < CHANNELS; c++) {
            const double mean = c == ALPHA ? 1 - pixel[c] : pixel[c];
            sums[CHANNELS * i + c] = llrint(mean * FILM_ONE * film->samples[i]);
        }
    }
    return sums;
}

/* Sums a bake's passes into one map, and dilates its UV islands by the margin. */
#include "film/bake.h"

enum { ALPHA = 3, CHANNELS = 4 };

/* Light passes were divided by their colour, which a map of the whole lobe has back. */
static void add_pass(const Picture *picture, const PassType *type, float *map)
{
    const Layer *layer = picture_layer_named(picture, type->name);
    const Layer *color = type->divisor ? picture_find_layer(picture, type->divisor) : NULL;
    const size_t channels = layer->pass.channel_count;
    for (size_t pixel = 0; pixel < (size_t)picture->width * picture->height; pixel++) {
        for (size_t c = 0; c < ALPHA; c++) {
            const size_t at = pixel * channels + MIN(c, channels - 1);
            const float value = layer->values[at] * (color ? color->values[at] : 1);
            map[pixel * CHANNELS + c] += type->sums == PASS_NORMAL ? value / 2 + 0.5f : value;
        }
    }
}

/* Fills `around` with the pixel's neighbours in the picture, and returns their number. */
static size_t find_neighbours(const Picture *picture, uint32_t pixel, uint32_t around[9])
{
    const uint32_t x = pixel % picture->width;
    const uint32_t y = pixel / picture->width;
    size_t count = 0;
    for (uint32_t row = MAX(y, 1) - 1; row <= MIN(y + 1, picture->height - 1); row++) {
        for (uint32_t column = MAX(x, 1) - 1; column <= MIN(x + 1, picture->width - 1); column++) {
            around[count++] = row * picture->width + column;
        }
    }
    return count;
}

/* A pixel's alpha is -1 while it waits in the next ring. */
static bool queue_neighbours(const Picture *picture, float *map, uint32_t pixel, UintArray *queue,
                             Error *error)
{
    uint32_t around[9];
    for (size_t i = find_neighbours(picture, pixel, around); i-- > 0;) {
        float *alpha = &map[(size_t)around[i] * CHANNELS + ALPHA];
        if (*alpha == 0) {
            *alpha = -1;
            if (!ARRAY_PUSH(queue, around[i], error)) {
                return false;
            }
        }
    }
    return true;
}

static void take_mean_of_neighbours(const Picture *picture, float *map, uint32_t pixel)
{
    uint32_t around[9];
    float sum[CHANNELS] = {0};
    for (size_t i = find_neighbours(picture, pixel, around); i-- > 0;) {
        const float *other = map + (size_t)around[i] * CHANNELS;
        for (size_t c = 0; other[ALPHA] > 0 && c < CHANNELS; c++) {
            sum[c] += other[c];
        }
    }
    for (size_t c = 0; c < ALPHA; c++) {
        map[(size_t)pixel * CHANNELS + c] = sum[c] / sum[ALPHA];
    }
}

/* Grows the islands ring by ring, so that filtering the map does not bleed black into seams. */
static bool grow_margin(const Picture *picture, const Bake *bake, float *map, Error *error)
{
    UintArray queue = {0};
    bool ok = true;
    for (uint32_t pixel = 0; ok && bake->margin && pixel < bake->covered.count; pixel++) {
        ok = !bake->covered.items[pixel] || queue_neighbours(picture, map, pixel, &queue, error);
    }
    size_t first = 0;
    for (uint32_t ring = 1; ok && first < queue.count; ring++) {
        const size_t end = queue.count;
        for (size_t i = first; i < end; i++) {
            take_mean_of_neighbours(picture, map, queue.items[i]);
        }
        for (; ok && first < end; first++) {
            map[(size_t)queue.items[first] * CHANNELS + ALPHA] = 1;
            ok = ring == bake->margin ||
                 queue_neighbours(picture, map, queue.items[first], &queue, error);
        }
    }
    ARRAY_FREE(&queue);
    return ok;
}

bool bake_compose(Picture *picture, const Bake *bake, Error *error)
{
    PassSet passes = 0;
    Layer *whole = &picture->layers.items[0];
    float *map = NEW(float, bake->covered.count *CHANNELS, error);
    if (!map || !passes_parse(bake->type->passes, &passes, error)) {
        memory_free(map);
        return false;
    }
    for (size_t i = 0; pass_type(i); i++) {
        if (passes >> i & 1) {
            add_pass(picture, pass_type(i), map);
            whole->kind = layer_kind(pass_type(i)->rule);
        }
    }
    for (size_t i = 0; i < bake->covered.count * CHANNELS; i++) {
        const float value = i % CHANNELS == ALPHA ? 1 : map[i];
        whole->values[i] = bake->covered.items[i / CHANNELS] ? value : 0;
    }
    memory_free(map);
    while (picture->layers.count > 1) {
        picture_remove_last_layer(picture);
    }
    return grow_margin(picture, bake, whole->values, error);
}

#include "compile/ages.h"

#include <string.h>

static size_t layer_start(const Ages *ages, size_t layer)
{
    return layer ? ages->layers[layer - 1].end : 0;
}

void ages_touch(Ages *ages, size_t first)
{
    while (ages->count && layer_start(ages, ages->count - 1) >= first) {
        ages->count--;
    }
    if (layer_start(ages, ages->count) > first) {
        ages->layers[ages->count - 1].end = first;
    }
}

void ages_seal(Ages *ages, size_t count, uint64_t moment)
{
    if (count <= layer_start(ages, ages->count)) {
        return;
    }
    if (ages->count == AGE_LAYERS) { /* The oldest joins the next, and only seems younger. */
        memmove(ages->layers, ages->layers + 1, --ages->count * sizeof *ages->layers);
    }
    ages->layers[ages->count].end = count;
    ages->layers[ages->count++].moment = moment;
}

size_t ages_unchanged_since(const Ages *ages, uint64_t moment)
{
    size_t layer = 0;
    while (layer < ages->count && ages->layers[layer].moment <= moment) {
        layer++;
    }
    return layer_start(ages, layer);
}

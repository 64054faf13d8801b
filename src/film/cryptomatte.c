#include "film/cryptomatte.h"

#include <string.h>

#define LAYER_PREFIX "Crypto"
#define LAYER_CHANNELS "rgba"

enum { RANKS_IN_A_LAYER = 2, MAX_RANKS = 16, NUMBER_DIGITS = 2 };

/* As a layer stores it. */
typedef struct Rank {
    float id, coverage;
} Rank;

typedef struct Ranking {
    Rank ranks[2 * MAX_RANKS];
    size_t count;
} Ranking;

static uint32_t rotate_left(uint32_t bits, int places)
{
    return bits << places | bits >> (32 - places);
}

/* Appleby's MurmurHash3, x86 32-bit, with a seed of 0. */
static uint32_t murmur3(const uint8_t *bytes, size_t size)
{
    uint32_t hash = 0;
    for (size_t at = 0; at < size; at += 4) {
        uint32_t block = 0;
        for (size_t i = 0; i < MIN(size - at, 4); i++) {
            block |= (uint32_t)bytes[at + i] << 8 * i;
        }
        hash ^= rotate_left(block * 0xcc9e2d51U, 15) * 0x1b873593U;
        hash = size - at >= 4 ? rotate_left(hash, 13) * 5 + 0xe6546b64U : hash;
    }
    hash ^= (uint32_t)size;
    hash = (hash ^ hash >> 16) * 0x85ebca6bU;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
    return hash ^ hash >> 16;
}

/* The exponent is kept from 0 and 255, so that the float is neither denormal nor infinite. */
uint32_t cryptomatte_hash(const char *name)
{
    const uint32_t hash = murmur3((const uint8_t *)name, strlen(name));
    const uint32_t exponent = hash >> 23 & 0xff;
    return exponent == 0 || exponent == 0xff ? hash ^ 1U << 23 : hash;
}

bool cryptomatte_is_layer(const char *name, const char *channels)
{
    return strncmp(name, LAYER_PREFIX, strlen(LAYER_PREFIX)) == 0 &&
           strcmp(channels, LAYER_CHANNELS) == 0;
}

static void ranking_add(Ranking *ranking, float id, float coverage)
{
    size_t at = 0;
    while (at < ranking->count && ranking->ranks[at].id != id) {
        at++;
    }
    if (coverage > 0 && at == ranking->count) {
        ranking->ranks[ranking->count++] = (Rank){id, 0};
    }
    if (coverage > 0) {
        ranking->ranks[at].coverage += coverage;
    }
}

static Rank *rank_at(const Layer *layers, size_t pixel, size_t rank)
{
    Rank *pairs = (Rank *)layers[rank / RANKS_IN_A_LAYER].values;
    return &pairs[pixel * RANKS_IN_A_LAYER + rank % RANKS_IN_A_LAYER];
}

/* Stores the largest first; ties go by id, so that the order in which they came does not show. */
static void ranking_store(Ranking *ranking, const Layer *layers, size_t ranks, size_t pixel)
{
    for (size_t rank = 0; rank < ranks; rank++) {
        Rank *best = NULL;
        for (Rank *next = ranking->ranks; next < ranking->ranks + ranking->count; next++) {
            const bool is_tie = best && next->coverage == best->coverage;
            best = !best || (is_tie ? next->id < best->id : next->coverage > best->coverage) ? next
                                                                                             : best;
        }
        *rank_at(layers, pixel, rank) = best ? *best : (Rank){0, 0};
        if (best) {
            *best = ranking->ranks[--ranking->count];
        }
    }
}

/* The layers of one matte follow each other, and their names differ only in the last two digits. */
static size_t count_layers_of_matte(const Picture *picture, size_t first)
{
    const Layer *layers = picture->layers.items + first;
    const size_t stem = strlen(layers[0].name) - NUMBER_DIGITS;
    size_t count = 0;
    while (first + count < picture->layers.count && count < MAX_RANKS / RANKS_IN_A_LAYER &&
           layers[count].kind == LAYER_MATTE &&
           strncmp(layers[count].name, layers[0].name, stem) == 0) {
        count++;
    }
    return count;
}

void cryptomatte_blend(Picture *whole, const Picture *added, const float *shares)
{
    for (size_t first = 0; first < whole->layers.count;) {
        const Layer *ours = whole->layers.items + first;
        const size_t layers = ours->kind == LAYER_MATTE ? count_layers_of_matte(whole, first) : 0;
        for (size_t pixel = 0; layers && pixel < (size_t)whole->width * whole->height; pixel++) {
            Ranking ranking;
            ranking.count = 0;
            for (size_t rank = 0; rank < layers * RANKS_IN_A_LAYER; rank++) {
                const Rank *a = rank_at(ours, pixel, rank);
                const Rank *b = rank_at(added->layers.items + first, pixel, rank);
                ranking_add(&ranking, a->id, a->coverage * (1 - shares[pixel]));
                ranking_add(&ranking, b->id, b->coverage * shares[pixel]);
            }
            ranking_store(&ranking, ours, layers * RANKS_IN_A_LAYER, pixel);
        }
        first += MAX(layers, 1);
    }
}

/* Cryptomatte's name hashes and manifests, and the ranking of ids by coverage. */
#include "film/cryptomatte.h"

#include "compiled/stored.h"

#include <stdio.h>
#include <stdlib.h>

#define LAYER_CHANNELS "rgba"

enum { RANKS_PER_LAYER = 2, NUMBER_DIGITS = 2 };

/* As a layer stores it. */
typedef struct CryptomatteRank {
    float id, coverage;
} CryptomatteRank;

typedef struct CryptomatteRanking {
    CryptomatteRank ranks[2 * MATTE_SLOTS];
    size_t count;
} CryptomatteRanking;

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

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool append_entry(ByteArray *json, const char *name, Error *error)
{
    char text[16];
    bool ok = ARRAY_APPEND(json, json->count ? ",\"" : "{\"", 2, error);
    for (const unsigned char *letter = (const unsigned char *)name; ok && *letter; letter++) {
        const bool is_special = *letter < ' ' || *letter == '"' || *letter == '\\';
        const int length = snprintf(text, sizeof text, is_special ? "\\u%04x" : "%c", *letter);
        ok = ARRAY_APPEND(json, text, (size_t)length, error);
    }
    const int length = snprintf(text, sizeof text, "\":\"%08x\"", cryptomatte_hash(name));
    return ok && ARRAY_APPEND(json, text, (size_t)length, error);
}

char *cryptomatte_manifest(char **names, size_t count, Error *error)
{
    qsort((void *)names, count, sizeof *names, compare_names);
    ByteArray json = {0};
    bool ok = count || ARRAY_PUSH(&json, '{', error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = (i && strcmp(names[i], names[i - 1]) == 0) || append_entry(&json, names[i], error);
    }
    if (!ok || !ARRAY_APPEND(&json, "}", sizeof "}", error)) {
        ARRAY_FREE(&json);
    }
    return (char *)json.items;
}

bool cryptomatte_add_layers(Picture *picture, const char *name, size_t layers, const char *manifest,
                            Error *error)
{
    const char *const attributes[][2] = {{"name", name},
                                         {"hash", "MurmurHash3_32"},
                                         {"conversion", "uint32_to_float32"},
                                         {"manifest", manifest}};
    char text[64];
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(attributes); i++) {
        snprintf(text, sizeof text, "cryptomatte/%07x/%s", cryptomatte_hash(name) >> 4,
                 attributes[i][0]);
        ok = picture_set_attribute(picture, text, attributes[i][1], error);
    }
    for (size_t i = 0; ok && i < layers; i++) {
        snprintf(text, sizeof text, "%s%0*zu", name, NUMBER_DIGITS, i);
        ok = picture_add_layer(picture, text, LAYER_CHANNELS, LAYER_CRYPTOMATTE, error);
    }
    return ok;
}

bool cryptomatte_is_layer(const char *name, const char *channels)
{
    return strncmp(name, CRYPTOMATTE_PREFIX, strlen(CRYPTOMATTE_PREFIX)) == 0 &&
           strcmp(channels, LAYER_CHANNELS) == 0;
}

static void ranking_add(CryptomatteRanking *ranking, float id, float coverage)
{
    if (!(coverage > 0)) {
        return;
    }
    for (size_t i = 0; i < ranking->count; i++) {
        if (ranking->ranks[i].id == id) {
            ranking->ranks[i].coverage += coverage;
            return;
        }
    }
    ranking->ranks[ranking->count++] = (CryptomatteRank){id, coverage};
}

static CryptomatteRank *rank_at(const Layer *layers, size_t pixel, size_t rank)
{
    CryptomatteRank *pairs = (CryptomatteRank *)layers[rank / RANKS_PER_LAYER].values;
    return &pairs[pixel * RANKS_PER_LAYER + rank % RANKS_PER_LAYER];
}

/* Stores the largest first; ties go by id, so that the order in which they came does not show. */
static void ranking_store(CryptomatteRanking *ranking, const Layer *layers, size_t ranks,
                          size_t pixel)
{
    for (size_t rank = 0; rank < ranks; rank++) {
        CryptomatteRank *best = NULL;
        for (CryptomatteRank *next = ranking->ranks; next < ranking->ranks + ranking->count;
             next++) {
            const bool is_tie = best && next->coverage == best->coverage;
            best = !best || (is_tie ? next->id < best->id : next->coverage > best->coverage) ? next
                                                                                             : best;
        }
        *rank_at(layers, pixel, rank) = best ? *best : (CryptomatteRank){0, 0};
        if (best) {
            *best = ranking->ranks[--ranking->count];
        }
    }
}

void cryptomatte_resolve(const int64_t *slots, uint32_t samples, const Layer *layers,
                         size_t layer_count, size_t pixel)
{
    CryptomatteRanking ranking;
    ranking.count = 0;
    for (size_t i = 0; i < MATTE_SLOTS; i++) {
        if (slots[i]) {
            ranking_add(&ranking, float_of_bits(matte_slot_id(slots[i])),
                        (float)(matte_slot_weight(slots[i]) / ((double)MATTE_ONE * samples)));
        }
    }
    ranking_store(&ranking, layers, MIN(layer_count * RANKS_PER_LAYER, ranking.count), pixel);
}

/* The layers of one matte follow each other, and their names differ only in the last two digits. */
static size_t count_layers_of_matte(const Picture *picture, size_t first)
{
    const Layer *layers = picture->layers.items + first;
    const size_t stem = strlen(layers[0].name) - NUMBER_DIGITS;
    size_t count = 0;
    while (first + count < picture->layers.count && count < MAX_CRYPTOMATTE_LAYERS &&
           layers[count].kind == LAYER_CRYPTOMATTE &&
           strncmp(layers[count].name, layers[0].name, stem) == 0) {
        count++;
    }
    return count;
}

void cryptomatte_blend(Picture *whole, const Picture *added, const float *weights)
{
    for (size_t first = 0; first < whole->layers.count;) {
        const Layer *ours = whole->layers.items + first;
        const size_t layers =
            ours->kind == LAYER_CRYPTOMATTE ? count_layers_of_matte(whole, first) : 0;
        for (size_t pixel = 0; layers && pixel < (size_t)whole->width * whole->height; pixel++) {
            CryptomatteRanking ranking = {0};
            for (size_t rank = 0; rank < layers * RANKS_PER_LAYER; rank++) {
                const CryptomatteRank *a = rank_at(ours, pixel, rank);
                const CryptomatteRank *b = rank_at(added->layers.items + first, pixel, rank);
                ranking_add(&ranking, a->id, a->coverage * (1 - weights[pixel]));
                ranking_add(&ranking, b->id, b->coverage * weights[pixel]);
            }
            ranking_store(&ranking, ours, layers * RANKS_PER_LAYER, pixel);
        }
        first += MAX(layers, 1);
    }
}

/* Joins pictures of different samples of one render into the picture of all those samples. */
#include "film/cryptomatte.h"
#include "film/partial.h"
#include "film/shadow_catcher.h"

#include <string.h>

typedef struct MergeInput {
    Picture *picture;
    PartialRender part;
} MergeInput;

/* The parts' scene in each revision of its hash. Hashes of different revisions cannot be compared.
 */
typedef struct MergedScenes {
    bool is_seen[HASH_REVISIONS];
    uint64_t hashes[HASH_REVISIONS];
} MergedScenes;

/* Of one layer of the input that is being added to the whole. */
typedef struct MergeStep {
    const MergeInput *whole, *added;
    const float *weights; /* The added input's share of each pixel's samples. */
} MergeStep;

static void input_release(MergeInput *input)
{
    cleave_picture_destroy(input->picture);
    ARRAY_FREE(&input->part.ranges);
}

static bool input_read(MergeInput *input, const char *path, Error *error)
{
    *input = (MergeInput){.picture = picture_read(path, error)};
    if (!input->picture) {
        return false;
    }
    if (!partial_read(&input->part, input->picture, error)) {
        error_prefix(error, "%s: ", path);
        return false;
    }
    input->picture->region = input->part.region;
    input->picture->region.x -= input->picture->canvas.x;
    input->picture->region.y -= input->picture->canvas.y;
    return true;
}

static bool have_same_layers(const Picture *a, const Picture *b)
{
    bool same = a->layers.count == b->layers.count;
    for (size_t i = 0; same && i < a->layers.count; i++) {
        same = strcmp(a->layers.items[i].name, b->layers.items[i].name) == 0 &&
               strcmp(a->layers.items[i].channels, b->layers.items[i].channels) == 0;
    }
    return same;
}

/* NULL when the two are of one render. */
static const char *first_difference(const MergeInput *a, const MergeInput *b)
{
    if (a->picture->canvas.width != b->picture->canvas.width ||
        a->picture->canvas.height != b->picture->canvas.height) {
        return "size";
    }
    if (memcmp(&a->part.region, &b->part.region, sizeof a->part.region) != 0 ||
        memcmp(&a->picture->region, &b->picture->region, sizeof a->picture->region) != 0 ||
        a->picture->width != b->picture->width || a->picture->height != b->picture->height) {
        return "region";
    }
    if (!have_same_layers(a->picture, b->picture)) {
        return "set of passes";
    }
    return a->part.seed != b->part.seed ? "seed" : NULL;
}

/* False if an earlier part of the same revision has another hash. */
static bool note_scene(MergedScenes *scenes, SceneIdentity scene)
{
    const bool differs =
        scenes->is_seen[scene.revision] && scenes->hashes[scene.revision] != scene.hash;
    scenes->is_seen[scene.revision] = true;
    scenes->hashes[scene.revision] = scene.hash;
    return !differs;
}

static bool check_fits(const MergeInput *whole, const MergeInput *added, MergedScenes *scenes,
                       Error *error)
{
    const char *difference = first_difference(whole, added);
    if (!difference && !note_scene(scenes, added->part.scene)) {
        difference = "scene";
    }
    if (difference) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "its %s differs from that of the first part",
                    difference);
    }
    for (size_t i = 0; i < whole->part.ranges.count; i++) {
        for (size_t k = 0; k < added->part.ranges.count; k++) {
            const SampleRange a = whole->part.ranges.items[i];
            const SampleRange b = added->part.ranges.items[k];
            const uint64_t first = MAX(a.first, b.first);
            const uint64_t end = MIN((uint64_t)a.first + a.count, (uint64_t)b.first + b.count);
            if (first < end) {
                return FAIL(error, CLEAVE_ERROR_INPUT,
                            "it overlaps an earlier part: both hold samples %llu to %llu",
                            (unsigned long long)first, (unsigned long long)end - 1);
            }
        }
    }
    return true;
}

/* All of a part's ranges as one: the earliest sample, and how many there are. */
static SampleRange span_of(const PartialRender *part)
{
    SampleRange span = {UINT32_MAX, 0};
    for (size_t i = 0; i < part->ranges.count; i++) {
        span.first = MIN(span.first, part->ranges.items[i].first);
        span.count += part->ranges.items[i].count;
    }
    return span;
}

static float *find_weights(const MergeInput *whole, const MergeInput *added, Error *error)
{
    const size_t pixels = (size_t)whole->picture->width * whole->picture->height;
    const Layer *counts[] = {picture_find_layer(whole->picture, "sample_count"),
                             picture_find_layer(added->picture, "sample_count")};
    const float spans[] = {(float)span_of(&whole->part).count, (float)span_of(&added->part).count};
    const bool are_counted = counts[0] && counts[1] && counts[0]->kind == LAYER_COUNT;
    float *weights = NEW(float, pixels, error);
    for (size_t i = 0; weights && i < pixels; i++) {
        const float before = are_counted ? counts[0]->values[i] : spans[0];
        const float more = are_counted ? counts[1]->values[i] : spans[1];
        weights[i] = more > 0 ? more / (before + more) : 0;
    }
    return weights;
}

/* A light pass that was divided by its colour is weighted by that colour too. */
static void blend_means(const MergeStep *blend, const Layer *whole, const Layer *added,
                        const char *divisor)
{
    const Layer *colors[] = {divisor ? picture_find_layer(blend->whole->picture, divisor) : NULL,
                             divisor ? picture_find_layer(blend->added->picture, divisor) : NULL};
    const size_t channels = whole->pass.channel_count;
    for (size_t i = 0; i < (size_t)whole->pass.width * whole->pass.height * channels; i++) {
        float weight = blend->weights[i / channels];
        if (colors[0] && colors[1]) {
            const float more = weight * colors[1]->values[i];
            weight = more > 0 ? more / ((1 - weight) * colors[0]->values[i] + more) : 0;
        }
        whole->values[i] += (added->values[i] - whole->values[i]) * weight;
    }
}

static void blend_layer(const MergeStep *blend, size_t index, bool is_divided)
{
    const Layer *whole = &blend->whole->picture->layers.items[index];
    const Layer *added = &blend->added->picture->layers.items[index];
    const PassType *type = pass_type_by_name(whole->name);
    const size_t count = (size_t)whole->pass.width * whole->pass.height * whole->pass.channel_count;
    if (whole->kind == LAYER_CRYPTOMATTE || is_divided != (type && type->divisor)) {
        return;
    }
    if (type && (type->rule == RULE_SAMPLES || type->rule == RULE_TOTAL)) {
        for (size_t i = 0; i < count; i++) {
            whole->values[i] += added->values[i];
        }
    } else if (!type || type->rule != RULE_FIRST) {
        blend_means(blend, whole, added, type ? type->divisor : NULL);
    } else if (span_of(&blend->added->part).first < span_of(&blend->whole->part).first) {
        memcpy(whole->values, added->values, count * sizeof(float));
    }
}

static bool add_input(MergeInput *whole, const MergeInput *added, Error *error)
{
    float *weights = find_weights(whole, added, error);
    if (!weights) {
        return false;
    }
    const MergeStep blend = {whole, added, weights};
    /* Divided passes go first, while the colours are still those that they were divided by. */
    for (int is_divided = 1; is_divided >= 0; is_divided--) {
        for (size_t i = 0; i < whole->picture->layers.count; i++) {
            blend_layer(&blend, i, is_divided);
        }
    }
    cryptomatte_blend(whole->picture, added->picture, weights);
    catcher_compose(whole->picture, catcher_foreground(whole->picture), NULL);
    memory_free(weights);
    return ARRAY_APPEND(&whole->part.ranges, added->part.ranges.items, added->part.ranges.count,
                        error);
}

/* The whole takes the newer revision, which is the one that further parts will have. */
static bool join_scenes(MergeInput *whole, SceneIdentity added, Error *error)
{
    const bool is_same = whole->part.scene.hash == added.hash;
    if (identity_predates(whole->part.scene, added)) {
        whole->part.scene = added;
    }
    return is_same || picture_set_attribute(
                          whole->picture, CLEAVE_ATTRIBUTE_WARNING,
                          "the parts are from releases that read models and pictures "
                          "differently, so it cannot be checked that their scene is the same",
                          error);
}

cleave_picture *cleave_picture_merge(const char *const *paths, size_t count, cleave_error *error)
{
    if (!paths || !count) {
        error_set(error, CLEAVE_ERROR_ARGUMENT, "there are no parts to merge");
        return NULL;
    }
    MergeInput whole;
    MergedScenes scenes = {0};
    bool ok = input_read(&whole, paths[0], error) && note_scene(&scenes, whole.part.scene);
    for (size_t i = 1; ok && i < count; i++) {
        MergeInput added;
        ok = input_read(&added, paths[i], error);
        if (ok && !check_fits(&whole, &added, &scenes, error)) {
            error_prefix(error, "%s: ", paths[i]);
            ok = false;
        }
        ok = ok && add_input(&whole, &added, error) && join_scenes(&whole, added.part.scene, error);
        input_release(&added);
    }
    Picture *merged = ok && partial_write(&whole.part, whole.picture, error) ? whole.picture : NULL;
    whole.picture = merged ? NULL : whole.picture;
    input_release(&whole);
    return merged;
}

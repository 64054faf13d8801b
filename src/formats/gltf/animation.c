/* Keyframes of nodes' poses and weights: the specification's appendix C. */
#include "formats/gltf/reader.h"

enum { LINEAR, STEP, CUBIC_SPLINE };
enum { TRANSLATION, ROTATION, SCALE, WEIGHTS, POINTER };
enum { IN_TANGENT, VALUE, OUT_TANGENT };

typedef struct AnimationChannel {
    GltfNode *node; /* NULL if it animates nothing that is drawn. */
    int path, interpolation;
    const Accessor *times, *keys;
    float *target;
    size_t width; /* Floats in the target. */
} AnimationChannel;

static void read_sampler(GltfDocument *document, const json_t *sampler, AnimationChannel *channel)
{
    static const char *const kinds[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    const int components = channel->path == WEIGHTS ? 1 : (int)channel->width;
    channel->interpolation = get_choice(document, sampler, "interpolation", kinds);
    require(document, sampler, "input");
    require(document, sampler, "output");
    channel->times = get_accessor(document, sampler, "input", 1, 1);
    channel->keys = get_accessor(document, sampler, "output", components, components);
    if (!channel->times || !channel->keys) {
        return;
    }
    const size_t parts = channel->interpolation == CUBIC_SPLINE ? 3 : 1;
    if (!channel->times->count ||
        channel->keys->count * (size_t)components / (parts * channel->width) <
            channel->times->count) {
        document_refuse(document, sampler, "output", "%zu values do not cover %zu times",
                        channel->keys->count, channel->times->count);
    }
}

static AnimationChannel read_channel(GltfReader *reader, const json_t *animation,
                                     const json_t *json)
{
    static const char *const paths[] = {"translation", "rotation", "scale",
                                        "weights",     "pointer",  NULL};
    GltfDocument *document = &reader->document;
    const json_t *target = get_object(document, json, "target");
    const size_t index = get_index(document, target, "node", "nodes");
    AnimationChannel channel = {.path = get_choice(document, target, "path", paths)};
    if (index == NO_INDEX || channel.path == POINTER) {
        return channel;
    }
    GltfNode *node = &reader->nodes.items[index];
    float *const targets[] = {node->pose.translation, node->pose.rotation, node->pose.scale,
                              node->weights.items};
    const size_t widths[] = {3, 4, 3, node->weights.count};
    channel.target = targets[channel.path];
    channel.width = widths[channel.path];
    const size_t number = get_size(document, json, "sampler", NO_INDEX);
    const json_t *sampler = json_array_get(json_object_get(animation, "samplers"), number);
    if (require(document, json, "sampler") && !sampler) {
        document_refuse(document, json, "sampler", "the animation has no sampler %zu", number);
    }
    if (channel.width) {
        read_sampler(document, sampler, &channel);
    }
    channel.node = channel.times && channel.keys && !document->failed ? node : NULL;
    return channel;
}

static float key_value(const AnimationChannel *channel, size_t key, int part, size_t component)
{
    const size_t slot = channel->interpolation == CUBIC_SPLINE ? 3 * key + (size_t)part : key;
    const size_t at = slot * channel->width + component,
                 per_element = (size_t)channel->keys->components;
    return accessor_float(channel->keys, at / per_element, (int)(at % per_element));
}

/* The last key at or before `seconds`, or the first. */
static size_t find_key(const Accessor *times, float seconds)
{
    size_t low = 0;
    for (size_t high = times->count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(accessor_float(times, middle, 0) <= seconds ? &low : &high) = middle;
    }
    return low;
}

/* The weights of the two keys' values. Rotations take the short way, at an even speed. */
static void value_weights(const AnimationChannel *channel, size_t key, float t, float weights[2])
{
    weights[1] = channel->interpolation == CUBIC_SPLINE ? t * t * (3 - 2 * t) : t;
    weights[0] = 1 - weights[1];
    if (channel->interpolation != LINEAR || channel->path != ROTATION) {
        return;
    }
    float cosine = 0;
    for (size_t c = 0; c < 4; c++) {
        cosine += key_value(channel, key, VALUE, c) * key_value(channel, key + 1, VALUE, c);
    }
    if (fabsf(cosine) < 0.9999f) {
        const float angle = acosf(fabsf(cosine));
        weights[0] = sinf(angle * (1 - t)) / sinf(angle);
        weights[1] = sinf(angle * t) / sinf(angle);
    }
    weights[1] = copysignf(weights[1], cosine);
}

static void evaluate(const AnimationChannel *channel, float seconds)
{
    const size_t key = find_key(channel->times, seconds);
    const float start = accessor_float(channel->times, key, 0);
    if (key + 1 == channel->times->count || seconds <= start || channel->interpolation == STEP) {
        for (size_t c = 0; c < channel->width; c++) {
            channel->target[c] = key_value(channel, key, VALUE, c);
        }
        return;
    }
    const float span = accessor_float(channel->times, key + 1, 0) - start,
                t = (seconds - start) / span;
    float weights[2];
    value_weights(channel, key, t, weights);
    for (size_t c = 0; c < channel->width; c++) {
        channel->target[c] = weights[0] * key_value(channel, key, VALUE, c) +
                             weights[1] * key_value(channel, key + 1, VALUE, c);
        if (channel->interpolation == CUBIC_SPLINE) {
            channel->target[c] += span * t * (1 - t) *
                                  ((1 - t) * key_value(channel, key, OUT_TANGENT, c) -
                                   t * key_value(channel, key + 1, IN_TANGENT, c));
        }
    }
}

/* Animations that move different things play together. Of several clips for one thing, such as a
 * walk and a run, the first plays. */
void animations_choose(GltfReader *reader)
{
    GltfDocument *document = &reader->document;
    const json_t *list = get_objects(document, document->root, "animations");
    for (size_t a = 0; a < json_array_size(list); a++) {
        const json_t *animation = json_array_get(list, a);
        const json_t *channels = get_objects(document, animation, "channels");
        bool is_free = true;
        for (size_t i = 0; i < json_array_size(channels); i++) {
            const AnimationChannel channel =
                read_channel(reader, animation, json_array_get(channels, i));
            is_free =
                is_free && !(channel.node && channel.node->animated_paths >> channel.path & 1);
        }
        for (size_t i = 0; is_free && i < json_array_size(channels); i++) {
            const AnimationChannel channel =
                read_channel(reader, animation, json_array_get(channels, i));
            if (channel.node) {
                channel.node->animated_paths |= 1U << channel.path;
            }
        }
        document_check(document,
                       !is_free || ARRAY_PUSH(&reader->animations, (uint32_t)a, document->error));
    }
}

void animations_apply(GltfReader *reader, float seconds)
{
    const json_t *list = document_list(&reader->document, "animations");
    for (size_t a = 0; a < reader->animations.count; a++) {
        const json_t *animation = json_array_get(list, reader->animations.items[a]);
        const json_t *channels = json_object_get(animation, "channels");
        for (size_t i = 0; i < json_array_size(channels); i++) {
            const AnimationChannel channel =
                read_channel(reader, animation, json_array_get(channels, i));
            if (channel.node) {
                evaluate(&channel, seconds);
            }
        }
    }
}

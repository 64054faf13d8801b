/* KHR_lights_punctual. A light's range is only a hint for rasterisers, and is not used. */
#include "formats/gltf/reader.h"

enum { KIND_POINT, KIND_SPOT, KIND_DIRECTIONAL };

#define LUMENS_PER_WATT 683.0f
/* Lux at which a white surface comes out about white; and the range that is left as it is. */
#define WELL_LIT PI
#define TOO_DIM 0.3f
#define TOO_BRIGHT 30.0f

static void read_cone(GltfDocument *document, const json_t *spot, Light *light)
{
    const float inner = get_number(document, spot, "innerConeAngle", 0);
    const float outer = get_number(document, spot, "outerConeAngle", PI / 4);
    if (outer < 1e-3f || outer > PI / 2 + 1e-3f) {
        document_refuse(document, spot, "outerConeAngle", "%g is not from 0.001 to pi / 2", outer);
    }
    light->angle = fminf(2 * outer, PI);
    light->smooth = fminf(fmaxf((cosf(inner) - cosf(outer)) / (1 - cosf(outer)), 0), 1);
}

static void read_light(GltfDocument *document, const json_t *json, Light *light)
{
    static const char *const kinds[] = {"point", "spot", "directional", NULL};
    static const char *const types[] = {"point", "spot", "sun"};
    const int kind = get_choice(document, json, "type", kinds);
    const float intensity = get_number(document, json, "intensity", 1);
    /* Candela become the power over the whole sphere; a sun's lux stay irradiance. */
    light->strength = vec3_scale(get_vector(document, json, "color", (Vec3){1, 1, 1}),
                                 kind == KIND_DIRECTIONAL ? intensity : 4 * PI * intensity);
    if (intensity < 0 || !isfinite(vec3_length(light->strength))) {
        document_refuse(document, json, "intensity", "%g is not an amount of light", intensity);
    }
    if (kind == KIND_SPOT) {
        read_cone(document, get_object(document, json, "spot"), light);
    }
    const char *name = get_text(document, json, "name", "");
    document_check(
        document,
        field_parse(field_find(light_fields, "light_type"), light, types[kind], document->error) &&
            field_parse(field_find(light_fields, "name"), light, name, document->error));
}

void lights_add(GltfReader *reader)
{
    GltfDocument *document = &reader->document;
    for (size_t i = 0; i < reader->nodes.count; i++) {
        GltfNode *node = &reader->nodes.items[i];
        const json_t *json =
            get_linked(document, get_extension(document, node->json, "KHR_lights_punctual"),
                       "light", "lights");
        if (!json || !node->is_shown) {
            continue;
        }
        node->light = reader->scene->lights.count;
        Light *light = scene_add_light(reader->scene, document->error);
        if (document_check(document, light) && light) {
            read_light(document, json, light);
        }
    }
}

/* glTF has no exposure. Some files count on none; Blender's hold 683 times their watts; others
 * have real lamps and daylight. The light that falls on the middle of the model tells them apart.
 */
void lights_expose(GltfReader *reader)
{
    Scene *scene = reader->scene;
    if (!scene->lights.count || !scene->objects.count || reader->document.failed) {
        return;
    }
    const Bounds bounds = scene_bounds(scene);
    const Vec3 middle = vec3_scale(vec3_add(bounds.low, bounds.high), 0.5f);
    const float nearest = vec3_length(vec3_subtract(bounds.high, bounds.low)) / 4;
    float lux = 0;
    for (size_t i = 0; i < scene->lights.count; i++) {
        const Light *light = &scene->lights.items[i];
        const float distance =
            fmaxf(vec3_length(vec3_subtract(transform_column(&light->tfm, 3), middle)), nearest);
        lux += fmaxf(light->strength.x, fmaxf(light->strength.y, light->strength.z)) /
               (light->light_type == LIGHT_SUN ? 1 : 4 * PI * distance * distance);
    }
    if (!isfinite(lux) || lux <= TOO_BRIGHT) {
        return;
    }
    const float in_watts = lux / LUMENS_PER_WATT;
    const float divisor =
        in_watts >= TOO_DIM && in_watts <= TOO_BRIGHT ? LUMENS_PER_WATT : lux / WELL_LIT;
    for (size_t i = 0; i < scene->lights.count; i++) {
        scene->lights.items[i].strength = vec3_scale(scene->lights.items[i].strength, 1 / divisor);
    }
    log_status(reader->document.log,
               "The lights give about %.0f lux, so they are dimmed %.0f times", lux, divisor);
}

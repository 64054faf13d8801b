/* Compiles point, spot, area and sun lamps. A lamp's strength is its power in watts, and a sun's
 * its irradiance. With `normalize` off, it is the power of a unit of the lamp's surface. */
#include "compile/light/lamps.h"

#include "compiled/stored.h"

/* A beam needs some width to be sampled: 0.06 degrees each way. */
#define MIN_HALF_SPREAD 1e-3f

/* A spot's edge may be sharp, so its emitter's lobe is wider than its cone by this factor. */
#define SPOT_WIDENING 1.5f

static void scale_radiance(LightData *light, float factor)
{
    light->radiance = store_vector(vec3_scale(load_vector(light->radiance), factor));
}

static void describe_sun(const Light *from, LightData *light)
{
    const float radius = fminf(fmaxf(from->angle, 0), PI) / 2;
    const float disc = radius > 1e-6f ? PI * powf(sinf(radius), 2) : 0;
    light->size[0] = disc > 0 ? 2 * powf(sinf(radius / 2), 2) : 0;
    scale_radiance(light, disc > 0 && from->normalize ? 1 / disc : 1);
    light->irradiance = (disc > 0 ? disc : 1) * light_brightness(light);
}

static void narrow_to_spot(const Light *from, LightData *light, Emitter *emitter)
{
    const float half_angle = fminf(from->angle < 0 ? PI / 4 : from->angle, PI) / 2;
    const Transform to_light = transform_inverse(&from->tfm);
    const float scale = vec3_length(transform_column(&from->tfm, 2));
    const float widest = fmaxf(vec3_length(transform_column(&from->tfm, 0)),
                               vec3_length(transform_column(&from->tfm, 1)));
    emitter->axis = load_vector(light->direction);
    emitter->cap =
        SPOT_WIDENING * (1 - cosf(atan2f(sinf(half_angle) * widest, cosf(half_angle) * scale)));
    emitter->lobe = emitter->omni * (2 - fminf(fmaxf(from->smooth, 0), 1)) / SPOT_WIDENING;
    emitter->omni = 0;
    light->axis_u = store_vector(vec3_scale(vector_at(to_light.m[0], 0), scale));
    light->axis_v = store_vector(vec3_scale(vector_at(to_light.m[1], 0), scale));
    light->direction = store_vector(vec3_scale(vector_at(to_light.m[2], 0), -scale));
    light->falloff[0] = cosf(half_angle);
    light->falloff[1] = 1 / fmaxf((1 - light->falloff[0]) * from->smooth, 1e-12f);
}

static Emitter describe_point(const Light *from, LightData *light)
{
    const float radius = from->radius > 1e-9f ? from->radius : 0;
    const float disc = radius > 0 ? PI * radius * radius : 1;
    const float surface = radius > 0 ? 4 * disc : 4;
    light->size[0] = radius;
    light->flags |= from->is_sphere ? LIGHT_SPHERE : 0;
    scale_radiance(light, 1 / (PI * (from->normalize ? surface : 1)));
    Emitter emitter = {.center = load_vector(light->position),
                       .radius = radius,
                       .spread = radius,
                       .thickness = radius,
                       .omni = disc};
    if (light->type == LIGHT_SPOT) {
        narrow_to_spot(from, light, &emitter);
    }
    return emitter;
}

static Emitter describe_area(const Light *from, LightData *light)
{
    const Vec3 u = vec3_scale(transform_column(&from->tfm, 0), from->sizeu / 2);
    const Vec3 v = vec3_scale(transform_column(&from->tfm, 1), from->sizev / 2);
    const Vec3 across = vec3_cross(u, v);
    const Vec3 normal = vec3_scale(vec3_normalize(across),
                                   copysignf(1, vec3_dot(across, load_vector(light->direction))));
    const float area = vec3_length(across) * (from->ellipse ? PI : 4);
    if (!(area > 0)) {
        return (Emitter){0};
    }
    light->direction = store_vector(normal);
    light->axis_u = store_vector(vec3_normalize(u));
    light->axis_v = store_vector(vec3_normalize(vec3_cross(across, u)));
    light->size[0] = vec3_length(u);
    light->size[1] = vec3_length(across) / light->size[0];
    light->flags |= from->ellipse ? LIGHT_ELLIPSE : 0;
    scale_radiance(light, 1 / (PI * (from->normalize ? area : 1)));
    const float radius = hypotf(light->size[0], light->size[1]);
    Emitter emitter = {.center = load_vector(light->position),
                       .radius = radius,
                       .spread = radius / sqrtf(3),
                       .axis = normal,
                       .cap = 1,
                       .lobe = area};
    const double half_spread = fmaxf(from->spread / 2, MIN_HALF_SPREAD);
    if (half_spread < PI / 2 - 1e-4) {
        light->falloff[0] = (float)tan(half_spread);
        light->falloff[1] = (float)(1 / (tan(half_spread) - half_spread));
        emitter.cap = (float)(1 - cos(half_spread));
        emitter.lobe /= emitter.cap;
    }
    return emitter;
}

static bool compile_lamp(Compiler *compiler, size_t index, Emitters *emitters, Error *error)
{
    CompiledScene *out = compiler->out;
    const Light *from = &compiler->scene->lights.items[index];
    const uint type = (uint)from->light_type;
    LightData light = light_begin(compiler, type, object_of_light(compiler->scene, index),
                                  from->shader, from->strength);
    light.position = store_vector(transform_column(&from->tfm, 3));
    light.direction = store_vector(vec3_scale(vec3_normalize(transform_column(&from->tfm, 2)), -1));
    light.max_bounces = (uint)MAX(from->max_bounces, 0);
    Emitter emitter = {0};
    if (type == LIGHT_SUN) {
        describe_sun(from, &light);
    } else {
        emitter = type == LIGHT_AREA ? describe_area(from, &light) : describe_point(from, &light);
    }
    emitter.link = light.flags & LIGHT_RUNS_SHADER ? LINK_GUESSED : 0;
    if (!from->use_mis || light.size[0] == 0) {
        light.flags &= ~(uint)LIGHT_HITTABLE;
    }
    light.flags |= from->use_caustics ? LIGHT_CAUSTIC | (from->normalize ? 0 : LIGHT_BY_AREA) : 0;
    if (!from->cast_shadow) {
        light.flags &= ~(uint)LIGHT_CASTS_SHADOW;
    }
    out->needs.features |= type == LIGHT_SUN    ? FEATURE_SUN_LIGHTS
                           : type == LIGHT_AREA ? FEATURE_AREA_LIGHTS
                                                : FEATURE_POINT_LIGHTS;
    if (!(light.irradiance + (emitter.omni + emitter.lobe) * light_brightness(&light) > 0)) {
        return true;
    }
    out->params.lights.root |= emitter.link;
    if (type == LIGHT_SUN) {
        return distant_light_append(compiler, &light, error);
    }
    if (light.flags & LIGHT_HITTABLE) {
        out->params.lights.lamps_seen_by |= out->objects.items[light.object].visibility;
    }
    return light_append(compiler, emitters, &light, emitter, error);
}

bool compile_lamps(Compiler *compiler, bool suns, Emitters *emitters, Error *error)
{
    for (size_t i = 0; i < compiler->scene->lights.count; i++) {
        const Light *light = &compiler->scene->lights.items[i];
        const bool is_lamp = light->is_enabled && light->light_type != LIGHT_BACKGROUND &&
                             !(light->light_type == LIGHT_AREA && light->is_portal);
        if (is_lamp && (light->light_type == LIGHT_SUN) == suns &&
            !compile_lamp(compiler, i, emitters, error)) {
            return false;
        }
    }
    return true;
}

/* Decides whether a scene has shadow caustics, and sums up its lights as the root of Cycles' light
 * tree would, for kernel/integrator/caustic_odds.h. */
#include "compile/light/caustics.h"

#include "compiled/stored.h"

/* Cycles samples no world without a light of the background type that has `use_mis`. */
static const Light *find_world_light(const Scene *scene)
{
    const Light *found = NULL;
    for (size_t i = 0; i < scene->lights.count; i++) {
        const Light *light = &scene->lights.items[i];
        if (light->light_type == LIGHT_BACKGROUND && light->is_enabled && light->use_mis &&
            !(found && found->use_caustics)) {
            found = light;
        }
    }
    return found;
}

/* They take a light, a caster and, as in Cycles, a receiver that is no caster. */
static bool has_shadow_caustics(const CompiledScene *out)
{
    bool has_light = false;
    for (size_t i = 0; i < out->lights.count; i++) {
        has_light |= (out->lights.items[i].flags & LIGHT_CAUSTIC) != 0;
    }
    bool has_caster = false;
    bool has_receiver = false;
    for (size_t i = 0; has_light && i < out->objects.count; i++) {
        const uint roles =
            out->objects.items[i].flags & (OBJECT_CAUSTICS_CASTER | OBJECT_CAUSTICS_RECEIVER);
        has_caster |= (roles & OBJECT_CAUSTICS_CASTER) != 0;
        has_receiver |= roles == OBJECT_CAUSTICS_RECEIVER;
    }
    return has_caster && has_receiver;
}

static const LightData *light_of(const CompiledScene *out, const Emitter *emitter)
{
    return &out->lights.items[emitter->link & LINK_INDEX];
}

static bool is_mesh(const LightData *light)
{
    return light->type != LIGHT_POINT && light->type != LIGHT_SPOT && light->type != LIGHT_AREA;
}

/* On its axis, and without what a spread adds to that. */
static float peak_intensity(const LightData *light, const Emitter *emitter)
{
    if (is_mesh(light)) {
        return emitter->omni + emitter->lobe;
    }
    const float disc = light->size[0] > 0 ? PI * light->size[0] * light->size[0] : 1;
    const float area = light->size[0] * light->size[1] * (light->flags & LIGHT_ELLIPSE ? PI : 4);
    return light_brightness(light) * (light->type == LIGHT_AREA ? area : disc);
}

/* The angle from its axis at which its light ends. */
static float cone_angle(const LightData *light)
{
    return light->type == LIGHT_SPOT                            ? acosf(light->falloff[0])
           : light->type == LIGHT_AREA && light->falloff[0] > 0 ? atanf(light->falloff[0])
                                                                : PI / 2;
}

static Bounds emitter_bounds(const LightData *light, const Emitter *emitter)
{
    if (light->type != LIGHT_AREA) {
        return bounds_widen((Bounds){emitter->center, emitter->center}, emitter->radius);
    }
    const Vec3 u = vec3_scale(load_vector(light->axis_u), light->size[0]);
    const Vec3 v = vec3_scale(load_vector(light->axis_v), light->size[1]);
    const Vec3 reach = {fabsf(u.x) + fabsf(v.x), fabsf(u.y) + fabsf(v.y), fabsf(u.z) + fabsf(v.z)};
    return (Bounds){vec3_subtract(emitter->center, reach), vec3_add(emitter->center, reach)};
}

/* The most that any lamp's axis leans from `axis`. Points and meshes shine every way. */
static float axis_spread(const CompiledScene *out, const Emitters *emitters, Vec3 axis)
{
    float cosine = 1;
    for (size_t i = 0; i < emitters->count; i++) {
        const LightData *light = light_of(out, &emitters->items[i]);
        const bool is_aimed = light->type == LIGHT_SPOT || light->type == LIGHT_AREA;
        cosine = fminf(cosine, is_aimed ? vec3_dot(axis, emitters->items[i].axis) : -1);
    }
    return acosf(fmaxf(cosine, -1));
}

static RivalLights sum_up_lamps(const CompiledScene *out, const Emitters *emitters)
{
    RivalLights rivals = {.lamps = (uint)emitters->count};
    if (!emitters->count) {
        return rivals;
    }
    Bounds bounds = bounds_empty();
    Vec3 axis = {0, 0, 0};
    for (size_t i = 0; i < emitters->count; i++) {
        const Emitter *emitter = &emitters->items[i];
        const LightData *light = light_of(out, emitter);
        bounds = bounds_merge(bounds, emitter_bounds(light, emitter));
        axis = vec3_add(axis, emitter->axis);
        rivals.intensity += peak_intensity(light, emitter);
        rivals.cone = fmaxf(rivals.cone, cone_angle(light));
    }
    axis = vec3_normalize(axis);
    const bool is_one_point =
        rivals.lamps == 1 && light_of(out, emitters->items)->type == LIGHT_POINT;
    rivals.center = store_vector(bounds_center(bounds));
    rivals.radius = rivals.lamps == 1 ? emitters->items[0].radius : bounds_diagonal(bounds) / 2;
    rivals.axis = store_vector(axis);
    rivals.axis_spread = is_one_point ? 0 : axis_spread(out, emitters, axis);
    return rivals;
}

/* Without its light tree, Cycles gives half of its samples to meshes and shares out the rest. */
static float even_odds(const CompiledScene *out, const Emitters *emitters, bool has_world)
{
    size_t lights = out->params.lights.sun_count + has_world;
    bool has_meshes = false;
    for (size_t i = 0; i < emitters->count; i++) {
        const bool mesh = is_mesh(light_of(out, &emitters->items[i]));
        has_meshes |= mesh;
        lights += !mesh;
    }
    return (has_meshes ? 0.5f : 1) / (float)MAX(lights, 1);
}

void compile_shadow_caustics(const Compiler *compiler, const Emitters *emitters)
{
    CompiledScene *out = compiler->out;
    const Light *world_light = out->params.world.levels ? find_world_light(compiler->scene) : NULL;
    LightData *world = &out->lights.items[out->params.lights.sun_count];
    world->flags |= world_light && world_light->use_caustics ? LIGHT_CAUSTIC : 0;
    if (!has_shadow_caustics(out)) {
        return;
    }
    out->needs.features |= FEATURE_SHADOW_CAUSTICS;
    RivalLights *rivals = &out->params.rival_lights;
    *rivals = sum_up_lamps(out, emitters);
    /* Cycles counts the strength of a Background node twice. */
    const float strength = mean_magnitude(out->shaders.items[world->shader].emission);
    rivals->world = world_light ? world->irradiance * strength : 0;
    if (!compiler->scene->integrator.use_light_tree) {
        rivals->even_odds = even_odds(out, emitters, world_light != NULL);
    }
}

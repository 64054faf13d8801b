/* What all kinds of light share: their flags and radiance, and their place in the lists. */
#include "compile/light/emitters.h"

#include "compiled/stored.h"

/* Importances must stay finite however near the light is. */
#define MAX_INTENSITY 1e20f

float mean_magnitude(Stored3 color)
{
    return (fabsf(color.x) + fabsf(color.y) + fabsf(color.z)) / 3;
}

LightData light_begin(const Compiler *compiler, uint type, uint object, uint shader, Vec3 strength)
{
    const ShaderData *shading = &compiler->out->shaders.items[shader];
    const ObjectData *owner = &compiler->out->objects.items[object];
    LightData light = {.type = type,
                       .flags = owner->visibility | LIGHT_HITTABLE | LIGHT_CASTS_SHADOW,
                       .max_bounces = NONE,
                       .object = object,
                       .shader = shader,
                       .primitive = NONE,
                       .shader_estimate = 1};
    if (!(shading->flags & SHADER_EMITS)) {
        return light;
    }
    light.radiance = store_vector(strength);
    if (shading->flags & SHADER_CONSTANT_EMISSION) {
        light.radiance.x *= shading->emission.x;
        light.radiance.y *= shading->emission.y;
        light.radiance.z *= shading->emission.z;
    } else {
        const float estimate = mean_magnitude(shading->emission);
        light.flags |= LIGHT_RUNS_SHADER;
        light.shader_estimate = estimate > 0 ? estimate : 1;
    }
    return light;
}

float light_brightness(const LightData *light)
{
    return mean_magnitude(light->radiance) * light->shader_estimate;
}

void emitter_scale(Emitter *emitter, float factor)
{
    emitter->omni = fminf(emitter->omni * factor, MAX_INTENSITY);
    emitter->lobe = fminf(emitter->lobe * factor, MAX_INTENSITY);
}

static bool push_light(CompiledScene *out, const LightData *light, bool is_sampled, Error *error)
{
    if (is_sampled) {
        out->params.lights.count++;
        out->params.lights.only = (uint)out->lights.count;
    }
    return ARRAY_PUSH(&out->lights, *light, error);
}

bool light_append(Compiler *compiler, Emitters *emitters, const LightData *light, Emitter emitter,
                  Error *error)
{
    const bool shines = (emitter.omni + emitter.lobe) * light_brightness(light) > 0;
    emitter.link |= LINK_LIGHT | (uint)compiler->out->lights.count;
    emitter_scale(&emitter, light_brightness(light));
    return push_light(compiler->out, light, shines, error) &&
           (!shines || ARRAY_PUSH(emitters, emitter, error));
}

bool distant_light_append(Compiler *compiler, const LightData *light, Error *error)
{
    LightData bounded = *light;
    bounded.irradiance = light->irradiance > 0 ? fminf(light->irradiance, MAX_INTENSITY) : 0;
    return push_light(compiler->out, &bounded, bounded.irradiance > 0, error);
}

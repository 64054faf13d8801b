/* What all kinds of light share: their flags and radiance, and their place in the lists. */
#include "compile/light/emitters.h"

#include "compiled/stored.h"

LightData light_begin(const Compiler *compiler, uint type, uint object, uint shader, Vec3 strength)
{
    const ShaderData *shading = &compiler->out->shaders.items[shader];
    const ObjectData *owner = &compiler->out->objects.items[object];
    LightData light = {.type = type,
                       .flags = owner->visibility | LIGHT_HITTABLE | LIGHT_CASTS_SHADOW,
                       .max_bounces = NONE,
                       .object = object,
                       .shader = shader,
                       .primitive = NONE};
    if (!(shading->flags & SHADER_EMITS)) {
        return light;
    }
    light.radiance = store_vector(strength);
    if (shading->flags & SHADER_CONSTANT_EMISSION) {
        light.radiance.x *= shading->emission.x;
        light.radiance.y *= shading->emission.y;
        light.radiance.z *= shading->emission.z;
    } else {
        light.flags |= LIGHT_RUNS_SHADER;
    }
    /* Scattered rays are stopped by everything, not only by what shadows this light. */
    if ((owner->shadow_sets[0] & owner->shadow_sets[1]) != NONE) {
        light.flags |= LIGHT_SAMPLES_ONLY;
    }
    return light;
}

static float mean_magnitude(Stored3 color)
{
    return (fabsf(color.x) + fabsf(color.y) + fabsf(color.z)) / 3;
}

float light_brightness(const Compiler *compiler, const LightData *light)
{
    const float estimate = mean_magnitude(compiler->out->shaders.items[light->shader].emission);
    return mean_magnitude(light->radiance) *
           ((light->flags & LIGHT_RUNS_SHADER) && estimate > 0 ? estimate : 1);
}

bool light_append(Compiler *compiler, Emitters *emitters, const LightData *light, Emitter emitter,
                  Error *error)
{
    emitter.light = (uint)compiler->out->lights.count;
    const bool shines = emitter.power > 0;
    emitter.power = fminf(emitter.power, 1e28f);
    return ARRAY_PUSH(&compiler->out->lights, *light, error) &&
           (!shines || ARRAY_PUSH(emitters, emitter, error));
}

/* Describes emissive triangles. */
#include "compile/light/triangles.h"

#include "compile/geometry/primitives.h"
#include "compile/light/cluster.h"
#include "compile/motion.h"
#include "compiled/stored.h"

enum { SAMPLED_SIDES = SHADER_LIGHTS_FRONT | SHADER_LIGHTS_BACK };

uint sampled_sides(const CompiledScene *out, uint primitive)
{
    return out->shaders.items[out->primitives.items[primitive].material & MATERIAL_SHADER].flags &
           SAMPLED_SIDES;
}

LightData triangle_light(const Compiler *compiler, uint object, uint primitive)
{
    const uint sides = sampled_sides(compiler->out, primitive);
    const uint shader = compiler->out->primitives.items[primitive].material & MATERIAL_SHADER;
    LightData light = light_begin(compiler, LIGHT_TRIANGLE, object, shader, (Vec3){1, 1, 1});
    light.primitive = primitive;
    light.flags |= (sides & SHADER_LIGHTS_FRONT ? LIGHT_FRONT : 0) |
                   (sides & SHADER_LIGHTS_BACK ? LIGHT_BACK : 0);
    return light;
}

void emitter_sweep(Emitter *emitter, Bounds swept)
{
    emitter->center = bounds_center(swept);
    emitter->radius = bounds_diagonal(swept) / 2;
    emitter->spread = emitter->thickness = emitter->radius / 2;
    emitter->omni = emitter_flux(emitter) / (4 * PI);
    emitter->lobe = 0;
}

Emitter triangle_emitter(const CompiledScene *out, const Shape *shape, const ObjectData *object,
                         uint primitive)
{
    const Transform to_world =
        object && shape->instanced ? load_transform(&object->to_world) : transform_identity();
    Vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        const Vertex *vertex = &out->vertices.items[out->primitives.items[primitive].vertex[i]];
        corners[i] = transform_point(&to_world, load_vector(vertex->position));
    }
    const Vec3 across =
        vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0]));
    const uint sides = sampled_sides(out, primitive);
    const bool reversed =
        (sides == SHADER_LIGHTS_BACK) != (object && (object->flags & OBJECT_MIRRORED));
    Emitter emitter = {
        .center = vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1.0f / 3),
        .axis = vec3_scale(vec3_normalize(across), reversed ? -1.0f : 1.0f),
        .cap = 1,
        .lobe = vec3_length(across) / 2,
        .two_sided = sides == SAMPLED_SIDES};
    for (int i = 0; i < 3; i++) {
        emitter.radius =
            fmaxf(emitter.radius, vec3_length(vec3_subtract(corners[i], emitter.center)));
    }
    emitter.spread = emitter.radius / 2;
    if (object && (object->motion_steps || shape->vertex_steps)) {
        const Bounds own = primitive_bounds(out, shape, primitive);
        const Bounds swept =
            object->motion_steps
                ? motion_bounds(out->motion_keys.items + object->motion, object->motion_steps, own)
                : transform_bounds(&to_world, own);
        emitter_sweep(&emitter, swept);
    }
    return emitter;
}

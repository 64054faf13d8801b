/* Makes a light and an emitter of each emissive triangle that is to be sampled. */
#include "compile/light/meshes.h"

#include "compile/geometry/primitives.h"
#include "compile/light/mesh_emission.h"
#include "compile/motion.h"
#include "compiled/stored.h"

enum { SAMPLED_SIDES = SHADER_LIGHTS_FRONT | SHADER_LIGHTS_BACK, MAX_LIGHTS = 1 << 24 };

static uint sampled_sides(const CompiledScene *out, uint primitive)
{
    return out->shaders.items[out->primitives.items[primitive].material & MATERIAL_SHADER].flags &
           SAMPLED_SIDES;
}

static bool shape_has_lights(const CompiledScene *out, const Shape *shape)
{
    const bool may_emit = shape->prim_flags & PRIM_EMISSIVE_OR_TRANSPARENT;
    for (uint i = 0; may_emit && shape->kind == PRIMITIVE_TRIANGLE && i < shape->primitive_count;
         i++) {
        if (sampled_sides(out, shape->first_primitive + i)) {
            return true;
        }
    }
    return false;
}

/* For a radiance of 1. */
static Emitter triangle_emitter(const CompiledScene *out, const Shape *shape,
                                const ObjectData *object, uint primitive)
{
    const Transform to_world =
        shape->instanced ? load_transform(&object->to_world) : transform_identity();
    Vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        const Vertex *vertex = &out->vertices.items[out->primitives.items[primitive].vertex[i]];
        corners[i] = transform_point(&to_world, load_vector(vertex->position));
    }
    const Vec3 across =
        vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0]));
    const uint sides = sampled_sides(out, primitive);
    const bool reversed = (sides == SHADER_LIGHTS_BACK) != ((object->flags & OBJECT_MIRRORED) != 0);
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
    if (object->motion_steps || shape->vertex_steps) {
        const Bounds own = primitive_bounds(out, shape, primitive);
        const Bounds swept =
            object->motion_steps
                ? motion_bounds(out->motion_keys.items + object->motion, object->motion_steps, own)
                : transform_bounds(&to_world, own);
        emitter.center = bounds_center(swept);
        emitter.radius = bounds_diagonal(swept) / 2;
        emitter.spread = emitter.thickness = emitter.radius / 2;
        emitter.omni = emitter.lobe / (emitter.two_sided ? 2 : 4);
        emitter.lobe = 0;
    }
    return emitter;
}

static bool add_triangles(Compiler *compiler, uint object, const Shape *shape, Emitters *emitters,
                          Error *error)
{
    CompiledScene *out = compiler->out;
    out->objects.items[object].lights = (uint)out->light_of_primitive.count;
    out->needs.features |= FEATURE_MESH_LIGHTS;
    for (uint primitive = shape->first_primitive;
         primitive < shape->first_primitive + shape->primitive_count; primitive++) {
        const uint sides = sampled_sides(out, primitive);
        LightData light = {0};
        Emitter emitter = {0};
        if (sides) {
            light = light_begin(compiler, LIGHT_TRIANGLE, object,
                                out->primitives.items[primitive].material & MATERIAL_SHADER,
                                (Vec3){1, 1, 1});
            light.primitive = primitive;
            light.flags |= (sides & SHADER_LIGHTS_FRONT ? LIGHT_FRONT : 0) |
                           (sides & SHADER_LIGHTS_BACK ? LIGHT_BACK : 0);
            emitter = triangle_emitter(out, shape, &out->objects.items[object], primitive);
            light.position = store_vector(emitter.center);
            light.size[0] = emitter.radius;
        }
        const bool sampled = (emitter.omni + emitter.lobe) * light_brightness(&light) > 0;
        if (!ARRAY_PUSH(&out->light_of_primitive, sampled ? (uint)out->lights.count : NONE,
                        error) ||
            (sampled && !light_append(compiler, emitters, &light, emitter, error))) {
            return false;
        }
    }
    return true;
}

bool compile_mesh_lights(Compiler *compiler, Emitters *emitters, Error *error)
{
    const CompiledScene *out = compiler->out;
    bool *has_lights = NEW(bool, out->shapes.count, error);
    bool ok = has_lights != NULL;
    for (size_t i = 0; ok && i < out->shapes.count; i++) {
        has_lights[i] = shape_has_lights(out, &out->shapes.items[i]);
    }
    for (uint object = 0; ok && object < out->objects.count; object++) {
        const uint shape = out->shape_of_object.items[object];
        /* Past the limit, glowing surfaces are only found by scattered rays: noisier, but right. */
        if (shape != NONE && has_lights[shape] && out->light_of_primitive.count < MAX_LIGHTS) {
            ok = add_triangles(compiler, object, &out->shapes.items[shape], emitters, error);
        }
    }
    memory_free(has_lights);
    return ok && measure_mesh_emission(compiler, emitters, error);
}

/* Makes a light and an emitter of each emissive triangle that is to be sampled, unless many objects
 * share it. */
#include "compile/light/meshes.h"

#include "compile/light/instances.h"
#include "compile/light/mesh_emission.h"
#include "compile/light/triangles.h"
#include "compiled/stored.h"

enum {
    MAX_LIGHTS = 1 << 24,
    /* The copies of a mesh share a tree once they have this many triangles between them. */
    MIN_SHARED_TRIANGLES = 1 << 14
};

typedef struct ShapeLights {
    bool has_lights;
    size_t objects;
    SharedLights shared;
} ShapeLights;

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

static bool add_triangles(Compiler *compiler, uint object, const Shape *shape, Emitters *emitters,
                          Error *error)
{
    CompiledScene *out = compiler->out;
    out->objects.items[object].lights = (uint)out->light_of_primitive.count;
    out->needs.features |= FEATURE_MESH_LIGHTS;
    for (uint primitive = shape->first_primitive;
         primitive < shape->first_primitive + shape->primitive_count; primitive++) {
        LightData light = {0};
        Emitter emitter = {0};
        if (sampled_sides(out, primitive)) {
            light = triangle_light(compiler, object, primitive);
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

static bool is_worth_sharing(const Shape *shape, size_t objects)
{
    return shape->instanced && !shape->vertex_steps && objects > 1 &&
           shape->primitive_count > LIGHT_TREE_WIDTH && shape->primitive_count <= MAX_LIGHTS &&
           objects * shape->primitive_count >= MIN_SHARED_TRIANGLES;
}

bool compile_mesh_lights(Compiler *compiler, Emitters *emitters, Error *error)
{
    const CompiledScene *out = compiler->out;
    ShapeLights *shapes = NEW(ShapeLights, out->shapes.count, error);
    bool ok = shapes != NULL;
    for (uint object = 0; ok && object < out->objects.count; object++) {
        const uint shape = out->shape_of_object.items[object];
        if (shape != NONE && !shapes[shape].objects++) {
            shapes[shape].has_lights = shape_has_lights(out, &out->shapes.items[shape]);
        }
    }
    for (uint object = 0; ok && object < out->objects.count; object++) {
        const uint index = out->shape_of_object.items[object];
        /* Past the limit, glowing surfaces are only found by scattered rays: noisier, but right. */
        if (index != NONE && shapes[index].has_lights &&
            out->light_of_primitive.count < MAX_LIGHTS) {
            const Shape *shape = &out->shapes.items[index];
            ok = is_worth_sharing(shape, shapes[index].objects)
                     ? add_light_instance(compiler, object, &shapes[index].shared, emitters, error)
                     : add_triangles(compiler, object, shape, emitters, error);
        }
    }
    for (size_t i = 0; shapes && i < out->shapes.count; i++) {
        ARRAY_FREE(&shapes[i].shared.parts);
    }
    memory_free(shapes);
    return ok && measure_mesh_emission(compiler, emitters, error);
}

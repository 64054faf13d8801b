/* Compiles every kind of light in the order that the kernel expects, and then the light tree. */
#include "compile/light/lights.h"

#include "compile/light/lamp_bvh.h"
#include "compile/light/lamps.h"
#include "compile/light/meshes.h"
#include "compile/light/tree.h"
#include "compile/light/world.h"

/* From here on, it pays to aim the choice of a light at glossy lobes. */
enum { MANY_LIGHTS = 16 };

/* They take a light, a caster and a receiver. */
static bool has_shadow_caustics(const CompiledScene *out)
{
    const uint roles = OBJECT_CAUSTICS_CASTER | OBJECT_CAUSTICS_RECEIVER;
    bool has_light = false;
    for (size_t i = 0; i < out->lights.count; i++) {
        has_light |= (out->lights.items[i].flags & LIGHT_CAUSTIC) != 0;
    }
    uint found = 0;
    for (size_t i = 0; has_light && i < out->objects.count; i++) {
        found |= out->objects.items[i].flags & roles;
    }
    return found == roles;
}

bool compile_lights(Compiler *compiler, Error *error)
{
    CompiledScene *out = compiler->out;
    Emitters emitters = {0};
    bool ok =
        reserve_light_tree_root(out, error) && compile_lamps(compiler, true, &emitters, error);
    out->params.lights.sun_count = (uint)out->lights.count;
    ok = ok && compile_world(compiler, error) && compile_lamps(compiler, false, &emitters, error) &&
         compile_lamp_bvh(out, &emitters, error) &&
         compile_mesh_lights(compiler, &emitters, error) &&
         compile_light_tree(out, &emitters, error);
    out->needs.features |= emitters.count >= MANY_LIGHTS ? FEATURE_MANY_LIGHTS : 0;
    out->needs.features |= has_shadow_caustics(out) ? FEATURE_SHADOW_CAUSTICS : 0;
    ARRAY_FREE(&emitters);
    return ok;
}

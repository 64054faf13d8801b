/* Compiles every kind of light in the order that the kernel expects, and then the light tree. */
#include "compile/light/lights.h"

#include "compile/light/caustics.h"
#include "compile/light/lamp_bvh.h"
#include "compile/light/lamps.h"
#include "compile/light/meshes.h"
#include "compile/light/tree.h"
#include "compile/light/world.h"

/* From here on, it pays to aim the choice of a light at glossy lobes. */
enum { MANY_LIGHTS = 16 };

bool compile_lights(Compiler *compiler, Error *error)
{
    CompiledScene *out = compiler->out;
    Emitters emitters = {0};
    bool ok =
        reserve_light_tree_root(out, error) && compile_lamps(compiler, true, &emitters, error);
    out->params.lights.sun_count = (uint)out->lights.count;
    ok = ok && compile_world(compiler, error) && compile_lamps(compiler, false, &emitters, error) &&
         compile_lamp_bvh(out, &emitters, error) && compile_mesh_lights(compiler, &emitters, error);
    if (ok) {
        compile_shadow_caustics(compiler, &emitters);
    }
    ok = ok && compile_light_tree(out, &emitters, error);
    out->needs.features |= emitters.count >= MANY_LIGHTS ? FEATURE_MANY_LIGHTS : 0;
    ARRAY_FREE(&emitters);
    return ok;
}

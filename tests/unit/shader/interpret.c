/* Runs the kernel's shader VM on a compiled program, for tests written in plain C. */
#include "shader/interpret.h"

#include "kernel/shader/interpreter.h"

static Vec3 from_kernel(float3 v)
{
    return (Vec3){v.x, v.y, v.z};
}

Shaded interpret_at(const CompiledScene *compiled, uint32_t shader, SketchProgram program,
                    Probe probe)
{
    Params params = compiled->params;
    params.features |= compiled->needs.features & FEATURE_16_BIT_TEXELS;
    const KernelScene scene = {.params = &params,
                               .shaders = compiled->shaders.items,
                               .programs = compiled->programs.items,
                               .textures = compiled->textures.items,
                               .texels = {compiled->texels.items},
                               .albedo_tables = compiled->albedo_tables.items};
    ShadePoint point = point_in_space(LOAD3(probe.a), -LOAD3(probe.c), shader, 0);
    point.geometric_normal = LOAD3(probe.b);
    point.footprint = 0.01f;
    Lobe lobes[MAX_LOBES];
    Closures closures =
        closures_empty(lobes, program == SKETCH_OPACITY ? 0 : compiled->needs.lobes);
    if (program == SKETCH_VOLUME) {
        shader_run(&scene, &point, scene.shaders[shader].volume, RUN_VOLUME, &closures);
    } else if (program == SKETCH_OPACITY) {
        shader_run(&scene, &point, scene.shaders[shader].surface, RUN_OPACITY, &closures);
    } else { /* In two parts, as the split kernel does; whole renders cover the other way. */
        float4 node_values[NODE_VALUE_LIMIT / 4];
        shader_run_nodes(&scene, &point, node_values);
        shader_run_surface(&scene, &point, node_values, &closures);
    }
    float3 weights = splat3(0);
    for (uint i = 0; i < closures.count; i++) {
        weights += LOAD3(lobes[i].weight);
    }
    return (Shaded){from_kernel(closures.emission), from_kernel(closures.transparency),
                    from_kernel(closures.extinction), closures.count, from_kernel(weights)};
}

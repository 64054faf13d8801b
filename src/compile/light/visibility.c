/* Traces the guide's probe paths and visibility rays, and aims the queries of the world's shader.
 * It is compiled with the kernel, whose traversal and sampling it uses. */
#include "compile/light/visibility.h"

#include "compiled/kernel_view.h"
#include "kernel/bvh/trace.h"
#include "kernel/camera/generate.h"
#include "kernel/geometry/surface.h"
#include "kernel/light/world.h"
#include "kernel/math/sampler.h"

/* A fibre takes light from every side, and from behind most of all. */
#define FIBRE_COSINE 0.6f

void trace_probe_path(const CompiledScene *compiled, uint index, ProbePoint points[PROBE_BOUNCES])
{
    const KernelScene scene = kernel_view(compiled);
    const CameraParams *camera = &compiled->params.camera;
    const float4 film = sobol_sample_set(&scene, 0, index, SET_FILM);
    const uint pixel =
        (uint)(film.x * (float)camera->width) | (uint)(film.y * (float)camera->height) << 16;
    Ray ray = camera_ray(&scene, pixel, film.wzw, film.zw).ray;
    for (uint bounce = 0; bounce < PROBE_BOUNCES; bounce++) {
        const Hit hit = trace_closest(&scene, &ray);
        if (hit.primitive == NONE) {
            return;
        }
        const ShadePoint point = point_from_hit(&scene, &ray, hit);
        const float3 normal = point.geometric_normal;
        const float4 random =
            sobol_sample_set(&scene, 0, index, SETS_PER_STEP * bounce + SET_SCATTER);
        const float3 direction =
            frame_to_world(frame_around(normal), warp_cosine_hemisphere(random.xy));
        const Ray scattered = spawn_ray(&point, direction, RAY_DIFFUSE);
        points[bounce] = (ProbePoint){{scattered.origin.x, scattered.origin.y, scattered.origin.z},
                                      {normal.x, normal.y, normal.z},
                                      hit.primitive,
                                      hit.object};
        if (shader_has_transparent_shadow(scene.shaders[point.shader].flags) && random.z < 0.5f) {
            ray_skip_hit(&ray, hit);
        } else {
            ray = scattered;
        }
    }
}

/* The squared cosine with which one of the points sees the world in that direction. */
static float probe_visibility(const KernelScene *scene, const ProbePoint *points, size_t count,
                              float choice, float3 direction)
{
    const ProbePoint *point = &points[(size_t)(choice * (float)count)];
    const bool on_curve = (scene->objects[point->object].flags & OBJECT_KIND) == PRIMITIVE_CURVE;
    const float cosine = on_curve ? FIBRE_COSINE : dot(direction, LOAD3(point->normal));
    if (!(cosine > 0)) {
        return 0;
    }
    Ray ray = ray_from(LOAD3(point->position), direction, RAY_UNLIMITED, RAY_SHADOW, 0.5f);
    ray.source_primitive = point->primitive;
    ray.source_object = point->object;
    const Hit hit = trace_shadow(scene, &ray);
    return square(cosine) * (hit.primitive == NONE                 ? 1
                             : hit.flags & PRIM_TRANSPARENT_SHADOW ? 0.5f
                                                                   : 0);
}

float cell_visibility(const CompiledScene *compiled, const ProbePoint *points, size_t count, uint x,
                      uint y, uint rays, uint seed)
{
    const KernelScene scene = kernel_view(compiled);
    const uint levels = compiled->params.world.levels;
    float sum = 0;
    for (uint i = 0; i < rays; i++) {
        const float4 random = sobol_sample_set(&scene, seed, i, 0);
        MapDescent descent = {x, y, random.x, random.y};
        map_descend(scene.world_map, GUIDE_LEVELS, levels, &descent);
        sum += probe_visibility(&scene, points, count, random.z, map_direction(descent, levels));
    }
    return sum / (float)rays;
}

float sun_visibility(const CompiledScene *compiled, const ProbePoint *points, size_t count,
                     uint rays, uint seed)
{
    const KernelScene scene = kernel_view(compiled);
    const WorldParams *world = &compiled->params.world;
    float sum = 0;
    for (uint i = 0; i < rays; i++) {
        const float4 random = sobol_sample_set(&scene, seed, i, 1);
        sum += probe_visibility(&scene, points, count, random.z,
                                sample_cap(LOAD3(world->sun_direction), world->sun_cap, random.xy));
    }
    return sum / (float)rays;
}

static ShaderQuery query_towards(float3 direction)
{
    const float2 place = sphere_to_square(direction);
    return (ShaderQuery){NONE, NONE, place.x, place.y};
}

ShaderQuery query_beside_sun(const WorldParams *world, float u, float v)
{
    const float3 sun = LOAD3(world->sun_direction);
    const float wider = fmin(1.2f * world->sun_cap + 1e-8f, 2.0f);
    if (world->sun_cap > 0 && within_cap(square_to_sphere(vec2(u, v)), sun, wider)) {
        /* The sides of the square go to the rim of the cap. */
        return query_towards(sample_cap(sun, wider, vec2(0.5f, 1)));
    }
    return (ShaderQuery){NONE, NONE, u, v};
}

ShaderQuery query_on_sun(const WorldParams *world, uint index, uint count)
{
    const float2 place = vec2(((float)index + 0.5f) / (float)count,
                              bits_to_unit_float(reverse_bits(index)) + 0.5f / (float)count);
    return query_towards(sample_cap(LOAD3(world->sun_direction), world->sun_cap, place));
}

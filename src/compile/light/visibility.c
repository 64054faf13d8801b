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

enum { FACING_POINTS = 32, PROBE_CANDIDATES = 4 };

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
                                      hit.object,
                                      true,
                                      point.kind == PRIMITIVE_CURVE};
        if (shader_has_transparent_shadow(scene.shaders[point.shader].flags) && random.z < 0.5f) {
            ray_skip_hit(&ray, hit);
        } else {
            ray = scattered;
        }
    }
}

void aim_probes(const CompiledScene *compiled, ProbeTarget targets[PROBE_TARGETS])
{
    const KernelScene scene = kernel_view(compiled);
    const WorldParams *world = &compiled->params.world;
    for (uint target = 0; target < PROBE_TARGETS; target++) {
        for (uint i = 0; i < PROBE_DIRECTIONS; i++) {
            const float4 random = sobol_sample_set(&scene, target, i, 0);
            float3 direction = sample_cap(LOAD3(world->sun_direction), world->sun_cap, random.xy);
            if (target != PROBE_SUN) {
                MapDescent descent = {target % (1U << GUIDE_LEVELS), target >> GUIDE_LEVELS,
                                      random.x, random.y};
                map_descend(scene.world_map, GUIDE_LEVELS, world->levels, &descent);
                direction = map_direction(descent, world->levels);
            }
            targets[target].x[i] = direction.x;
            targets[target].y[i] = direction.y;
            targets[target].z[i] = direction.z;
        }
    }
}

static float squared_cosine(const ProbePoint *point, const ProbeTarget *target, uint i)
{
    const float cosine = point->normal.x * target->x[i] + point->normal.y * target->y[i] +
                         point->normal.z * target->z[i];
    return square(point->is_fibre ? FIBRE_COSINE : cosine > 0 ? cosine : 0);
}

void probe_facing(PointSpan span, const ProbeTarget targets[PROBE_TARGETS],
                  float facing[PROBE_TARGETS])
{
    const uint count = (uint)MIN(span.count, FACING_POINTS);
    for (uint target = 0; target < PROBE_TARGETS; target++) {
        facing[target] = 0;
    }
    for (uint i = 0; i < count; i++) {
        const ProbePoint point = span.points[i * span.count / count];
        for (uint target = 0; target < PROBE_TARGETS; target++) {
            facing[target] += squared_cosine(&point, &targets[target], i % PROBE_DIRECTIONS) *
                              (1.0f / (float)count);
        }
    }
}

static float visibility_from(const KernelScene *scene, const ProbePoint *point, float3 direction)
{
    Ray ray = ray_from(LOAD3(point->position), direction, RAY_UNLIMITED, RAY_SHADOW, 0.5f);
    ray.source_primitive = point->primitive;
    ray.source_object = point->object;
    ray.crossings = scene->params->integrator.transparent_max_bounce;
    const Hit hit = trace_shadow(scene, &ray);
    return hit.primitive == NONE                 ? 1 - hit.absorbed
           : hit.flags & PRIM_TRANSPARENT_SHADOW ? 0.5f
                                                 : 0;
}

ProbeResult probe_target(const CompiledScene *compiled, PointSpan span, const ProbeTarget *target,
                         uint rays, uint seed)
{
    ProbeResult result = {0, 0};
    uint random = hash_mix(seed);
    for (uint ray = 0; ray < rays; ray++) {
        const uint i = hash_mix(random) % PROBE_DIRECTIONS;
        const ProbePoint *chosen = NULL;
        float total = 0;
        for (uint tried = 0; tried < PROBE_CANDIDATES; tried++) {
            const ProbePoint *point =
                &span.points[(size_t)(random_next_float(&random) * (float)span.count)];
            const float weight = squared_cosine(point, target, i);
            total += weight;
            chosen = random_next_float(&random) * total < weight ? point : chosen;
        }
        if (chosen) {
            const KernelScene scene = kernel_view(compiled);
            result.rays++;
            result.visible +=
                visibility_from(&scene, chosen, vec3(target->x[i], target->y[i], target->z[i]));
        }
    }
    return result;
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

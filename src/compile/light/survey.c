/* Compiled with the kernel, whose tracing it borrows. */
#include "compile/light/survey.h"

#include "compile/view.h"
#include "kernel/bvh/trace.h"
#include "kernel/camera/generate.h"
#include "kernel/geometry/surface.h"
#include "kernel/light/world.h"
#include "kernel/math/sampler.h"

void survey_path(const CompiledScene *compiled, uint index, SurveyPoint points[SURVEY_BOUNCES])
{
    const KernelScene scene = kernel_view(compiled);
    const CameraParams *camera = &compiled->params.camera;
    const float4 film = sample_set(&scene, 0, index, SET_FILM);
    const uint pixel =
        (uint)(film.x * (float)camera->width) | (uint)(film.y * (float)camera->height) << 16;
    Ray ray = camera_ray(&scene, pixel, film.wzw, film.zw).ray;
    for (uint bounce = 0; bounce < SURVEY_BOUNCES; bounce++) {
        const Hit hit = trace_closest(&scene, &ray);
        if (hit.primitive == NONE) {
            return;
        }
        const ShadePoint point = point_from_hit(&scene, &ray, hit);
        const float3 normal = point.true_normal;
        const float4 random = sample_set(&scene, 0, index, SETS_A_STEP * bounce + SET_SCATTER);
        const float3 direction =
            frame_to_world(frame_around(normal), warp_cosine_hemisphere(random.xy));
        const Ray scattered = ray_leaving(&point, direction, RAY_DIFFUSE);
        points[bounce] = (SurveyPoint){{scattered.origin.x, scattered.origin.y, scattered.origin.z},
                                       {normal.x, normal.y, normal.z},
                                       hit.primitive,
                                       hit.object};
        if (shader_is_see_through(scene.shaders[point.shader].flags) && random.z < 0.5f) {
            ray_pass(&ray, hit);
        } else {
            ray = scattered;
        }
    }
}

float survey_cell(const CompiledScene *compiled, const SurveyPoint *points, size_t count, uint x,
                  uint y, uint rays, uint seed)
{
    const KernelScene scene = kernel_view(compiled);
    float sum = 0;
    for (uint i = 0; i < rays; i++) {
        const float4 random = sample_set(&scene, seed, i, 0);
        const SurveyPoint *point = &points[(size_t)(random.z * (float)count)];
        MapWalk walk = {x, y, random.x, random.y};
        map_descend(scene.world_map, GUIDE_LEVELS, compiled->params.world.levels, &walk);
        Ray ray =
            ray_from(LOAD3(point->position), map_direction(walk, compiled->params.world.levels),
                     RAY_UNLIMITED, RAY_SHADOW, 0.5f);
        ray.source_primitive = point->primitive;
        ray.source_object = point->object;
        const float cosine = dot(ray.direction, LOAD3(point->normal));
        if (cosine > 0) {
            const Hit hit = trace_shadow(&scene, &ray);
            sum += square(cosine) * (hit.primitive == NONE          ? 1
                                     : hit.flags & ITEM_SEE_THROUGH ? 0.5f
                                                                    : 0);
        }
    }
    return sum / (float)rays;
}

/* Running a shader for the host, away from any path. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_QUERY_H
#define CLEAVE_KERNEL_INTEGRATOR_QUERY_H

#include "kernel/data/query.h"
#include "kernel/integrator/emission.h"

INLINE float3 answer_query(const KernelScene *scene, ShaderQuery query)
{
    if (query.object == NONE) {
        const float3 direction = square_to_sphere(vec2(query.u, query.v));
        ShadePoint point = point_in_space(direction, direction, scene->params->world.shader, 0.5f);
        point.ray_flags = RAY_EMISSION;
        point.ray_length = FLT_MAX;
        return shade_unlit(scene, &point).emission;
    }
    const Ray ray = ray_from(splat3(0), vec3(0, 0, -1), 0, 0, 0.5f);
    Hit hit = hit_nothing(0);
    hit.u = query.u;
    hit.v = query.v;
    hit.primitive = query.primitive;
    hit.object = query.object;
    ShadePoint point = point_on_primitive(scene, &ray, hit);
    point.smooth = true; /* So that faces which share a vertex agree on where it goes. */
    place_on_triangle(scene, &point);
    point.view = point.normal;
    return shader_displacement(scene, &point, scene->shaders[point.shader].displacement);
}

#endif

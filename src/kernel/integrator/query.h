/* Running a shader for the host, away from any path. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_QUERY_H
#define CLEAVE_KERNEL_INTEGRATOR_QUERY_H

#include "kernel/data/query.h"
#include "kernel/integrator/emission.h"
#include "kernel/volume/grid.h"

/* Half of the samples are taken as a camera ray and half as any other, since a shader may ask. */
INLINE float3 probe_volume(const KernelScene *scene, GLOBAL const VolumeData *volume, uint index)
{
    const uint side = 2 * volume->side;
    const uint row = index / side;
    const uint layer = row / side;
    uint random = hash_mix(index);
    float3 place = vec3(index % side, row % side, layer);
    place.x += random_next_float(&random);
    place.y += random_next_float(&random);
    place.z += random_next_float(&random);
    ShadePoint point = point_in_space(grid_position(scene, volume, place * 0.5f, 0.5f),
                                      vec3(0, 0, -1), volume->shader, 0.5f);
    point.object = volume->object;
    if (HAS(scene, FEATURE_VOXELS) && (volume->flags & VOLUME_VOXELS)) {
        point.u = (float)index; /* See GRID_OF_PROBES. */
    }
    point.ray_flags = (index + row + layer) & 1 ? RAY_CAMERA : RAY_VISIBILITY & ~RAY_CAMERA;
    Closures closures = closures_empty(0, 0);
    shader_run(scene, &point, scene->shaders[point.shader].volume, RUN_VOLUME, &closures);
    return vec3(max3(closures.extinction), min3(closures.extinction),
                sum3(fabs(closures.emission)));
}

/* A place of the world's map, or of a triangle that is seen from straight in front. */
INLINE ShadePoint emission_query_point(const KernelScene *scene, ShaderQuery query)
{
    if (query.object == NONE) {
        const float3 direction = square_to_sphere(vec2(query.u, query.v));
        ShadePoint point = point_in_space(direction, direction, scene->params->world.shader, 0.5f);
        point.ray_length = FLT_MAX;
        return point;
    }
    Hit hit = hit_miss(1);
    hit.u = query.u;
    hit.v = query.v;
    hit.primitive = query.primitive;
    hit.object = query.object - QUERY_EMISSION;
    const Corners corners = triangle_corners(scene, hit.object, hit.primitive, 0.5f);
    const float3 front = triangle_geometric_normal(scene, hit.object, corners);
    const Ray ray =
        ray_from(corners_interpolate(corners, hit.u, hit.v) + front, -front, 1, 0, 0.5f);
    return point_from_hit(scene, &ray, hit);
}

INLINE float3 evaluate_query(const KernelScene *scene, ShaderQuery query)
{
    if (query.object & QUERY_EMISSION) { /* As NONE has. */
        ShadePoint point = emission_query_point(scene, query);
        point.ray_flags = RAY_EMISSION;
        return shade_opacity(scene, &point).emission;
    }
    if (HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) && (query.object & QUERY_VOLUME)) {
        return probe_volume(scene, &scene->volumes[query.object - QUERY_VOLUME], query.primitive);
    }
    const Ray ray = ray_from(splat3(0), vec3(0, 0, -1), 0, 0, 0.5f);
    Hit hit = hit_miss(0);
    hit.u = query.u;
    hit.v = query.v;
    hit.primitive = query.primitive;
    hit.object = query.object;
    ShadePoint point = point_on_primitive(scene, &ray, hit);
    point.smooth = true; /* So that faces which share a vertex agree on where it goes. */
    point_setup_triangle(scene, &point);
    point.wo = point.normal;
    return shader_displacement(scene, &point, scene->shaders[point.shader].displacement);
}

#endif

/* Camera ray generation: the pixel filter, the shutter, the lens and the ray differentials. */
#ifndef CLEAVE_KERNEL_CAMERA_GENERATE_H
#define CLEAVE_KERNEL_CAMERA_GENERATE_H

#include "kernel/camera/panorama.h"
#include "kernel/geometry/motion.h"
#include "kernel/math/warp.h"
#include "kernel/ray.h"

typedef struct CameraRay {
    Ray ray;      /* Its t_max is 0 where a panorama shows nothing. */
    float width;  /* Of a pixel, at the origin. */
    float spread; /* How much wider it grows, a unit of length. */
} CameraRay;

INLINE float camera_table(const KernelScene *scene, uint table, float random)
{
    const float place = random * (float)(CAMERA_TABLE_SIZE - 1);
    const uint entry = (uint)place;
    GLOBAL const float *values = scene->camera_tables + table * CAMERA_TABLE_SIZE + entry;
    return mix(values[0], values[1], place - (float)entry);
}

/* A disc, or a regular polygon with the middle of a side on +X before it is turned. */
INLINE float2 aperture_point(CONSTANT const CameraParams *camera, float2 random)
{
    float2 place = warp_disk(random);
    if (camera->blades >= 3) {
        const float wedge = floor(random.x * (float)camera->blades);
        const float half_angle = PI_F / (float)camera->blades;
        const float outwards = fast_sqrt(random.y);
        const float x = outwards * fast_cos(half_angle);
        const float y = outwards * fast_sin(half_angle) *
                        (2.0f * (random.x * (float)camera->blades - wedge) - 1.0f);
        const float turn = camera->bladesrotation + 2.0f * wedge * half_angle;
        place =
            vec2(x * fast_cos(turn) - y * fast_sin(turn), x * fast_sin(turn) + y * fast_cos(turn));
    }
    return place * vec2(camera->aperturesize / camera->aperture_ratio, camera->aperturesize);
}

/* A rolling shutter exposes the top row first. */
INLINE float shutter_time(const KernelScene *scene, float row, float random)
{
    CONSTANT const CameraParams *camera = &scene->params->camera;
    if (!camera->motion_blur) {
        return 0.5f;
    }
    return saturate(
        mix(row / (float)camera->height, camera_table(scene, 1, random), camera->rolling_shutter));
}

/* In the camera's space, and not normalised. */
INLINE float3 pinhole_direction(const KernelScene *scene, float2 place)
{
    CONSTANT const CameraParams *camera = &scene->params->camera;
    if (HAS(scene, FEATURE_PANORAMA) && camera->type == CAMERA_PANORAMA) {
        return normalize_or(panorama_direction(camera, place), splat3(0));
    }
    if (camera->type == CAMERA_ORTHOGRAPHIC) {
        return vec3(0, 0, 1);
    }
    return vec3(place.x, place.y, 1);
}

/* The angle between the rays of neighbouring pixels. */
INLINE float pixel_spread(const KernelScene *scene, Affine to_world, float2 place)
{
    CONSTANT const float *step = scene->params->camera.pixel_step;
    const float3 here =
        normalize_or(affine_direction(to_world, pinhole_direction(scene, place)), splat3(0));
    const float3 right =
        affine_direction(to_world, pinhole_direction(scene, place + vec2(step[0], 0)));
    const float3 below =
        affine_direction(to_world, pinhole_direction(scene, place + vec2(0, step[1])));
    return 0.5f *
           (length(normalize_or(right, here) - here) + length(normalize_or(below, here) - here));
}

/* In spherical stereo the head turns to face each ray, so the eye lies beside it on a level circle.
 * The circle may shrink towards the poles, where the two eyes would otherwise swap. As in Cycles,
 * up is a panorama's own Z, but the world's for a flat picture; and a cylinder's eyes converge on
 * a cylinder, whose height stands for the sine of the altitude. */
INLINE void move_to_stereo_eye(CONSTANT const CameraParams *camera, Affine to_world, float3 *eye,
                               float3 *heading)
{
    const bool is_panorama = camera->type == CAMERA_PANORAMA;
    const float3 up = is_panorama
                          ? normalize_or(affine_direction(to_world, vec3(0, 0, 1)), vec3(0, 0, 1))
                          : vec3(0, 0, 1);
    const float3 side = cross(*heading, up);
    const float3 ahead = is_panorama && camera->panorama_type == PANORAMA_CYLINDRICAL
                             ? *heading / fmax(length(side), 1e-6f)
                             : *heading;
    const float altitude = asin(fmin(fabs(dot(ahead, up)), 1.0f));
    const float merged = saturate((altitude - camera->pole_merge_start) * camera->pole_merge_scale);
    const float3 offset =
        normalize_or(side, splat3(0)) * (camera->eye_offset * fast_cos(0.5f * PI_F * merged));
    *eye += offset;
    *heading = normalize_or(ahead - offset * camera->convergence, *heading);
}

/* `film` chooses the place in the pixel with x and y, and the time with z. */
INLINE CameraRay camera_ray(const KernelScene *scene, uint pixel, float3 film, float2 lens)
{
    CONSTANT const CameraParams *camera = &scene->params->camera;
    const float x = (float)(pixel & 0xffffU) + 0.5f + camera_table(scene, 0, film.x);
    const float y = (float)(pixel >> 16) + 0.5f + camera_table(scene, 0, film.y);
    const float time = shutter_time(scene, y, film.z);
    float2 place = vec2(camera->plane_origin[0] + x * camera->pixel_step[0],
                        camera->plane_origin[1] + y * camera->pixel_step[1]);
    Affine to_world = LOAD_AFFINE(camera->to_world);
    if (HAS(scene, FEATURE_CAMERA_MOTION)) {
        place *= mix(1.0f, time < 0.5f ? camera->zoom_start : camera->zoom_end,
                     fabs(2.0f * time - 1.0f));
        if (camera->motion_steps) {
            to_world = motion_at(scene, camera->motion, camera->motion_steps, time);
        }
    }
    const bool flat = camera->type == CAMERA_ORTHOGRAPHIC;
    float3 origin = vec3(flat ? place.x : 0.0f, flat ? place.y : 0.0f, 0);
    float3 direction = pinhole_direction(scene, place);
    const bool blank = is_zero3(direction);
    if (camera->aperturesize > 0.0f && !blank) {
        const float2 aperture = aperture_point(camera, lens);
        float3 shift = vec3(aperture.x, aperture.y, 0);
        if (HAS(scene, FEATURE_PANORAMA) && camera->type == CAMERA_PANORAMA) {
            const float3 side =
                normalize_or(vec3(1, 0, 0) - direction * direction.x, vec3(0, 1, 0));
            shift = side * aperture.x + cross(direction, side) * aperture.y;
        }
        origin += shift;
        direction -= shift / camera->focaldistance;
    }
    /* Clipping is by depth, which `direction` advances by one. */
    const float per_depth = length(direction);
    float3 heading = normalize_or(affine_direction(to_world, direction), vec3(0, 0, 1));
    float3 eye = affine_point(to_world, origin);
    if (HAS(scene, FEATURE_PANORAMA) && camera->eye_offset != 0.0f) {
        move_to_stereo_eye(camera, to_world, &eye, &heading);
    }
    const float depth = blank ? 0.0f : (camera->farclip - camera->nearclip) * per_depth;
    CameraRay made = {ray_from(eye + heading * (camera->nearclip * per_depth), heading,
                               fmin(depth, RAY_UNLIMITED), RAY_CAMERA, time),
                      0, 0};
    if (HAS(scene, FEATURE_DIFFERENTIALS)) {
        made.spread = pixel_spread(scene, to_world, place);
        made.width = flat ? camera->orthographic_pixel : made.spread * camera->nearclip * per_depth;
    }
    return made;
}

#endif

/* Panoramic projections between the unit square, v upwards, and directions in the camera's space.
 * The middle of the image is +X and up is +Z, except that a mirror ball is seen along +Y. */
#ifndef CLEAVE_KERNEL_CAMERA_PANORAMA_H
#define CLEAVE_KERNEL_CAMERA_PANORAMA_H

#include "kernel/data/enums.h"
#include "kernel/data/params.h"
#include "kernel/math/vector.h"

INLINE float fisheye_polynomial(CONSTANT const CameraParams *camera, float r)
{
    CONSTANT const float *k = camera->fisheye_polynomial;
    return -(k[0] + (k[1] + (k[2] + (k[3] + k[4] * r) * r) * r) * r);
}

INLINE float2 fisheye_extent(CONSTANT const CameraParams *camera)
{
    if (camera->panorama_type == PANORAMA_FISHEYE_EQUIDISTANT) {
        return vec2(2, 2);
    }
    return vec2(camera->sensorwidth, camera->sensorheight);
}

INLINE float3 fisheye_direction(CONSTANT const CameraParams *camera, float2 place)
{
    const float2 p = (place - 0.5f) * fisheye_extent(camera);
    const float r = length(p);
    float angle = r * 0.5f * camera->fisheye_fov;
    if (camera->panorama_type == PANORAMA_FISHEYE_EQUISOLID) {
        const float sine = r / (2.0f * camera->fisheye_lens);
        angle = sine <= 1.0f ? 2.0f * asin(sine) : FLT_MAX;
    } else if (camera->panorama_type == PANORAMA_FISHEYE_POLYNOMIAL) {
        angle = fisheye_polynomial(camera, r);
    }
    if (fabs(angle) > 0.5f * camera->fisheye_fov) {
        return splat3(0);
    }
    const float2 side = p * safe_divide(fast_sin(angle), r);
    return vec3(fast_cos(angle), -side.x, side.y);
}

/* Not normalised; zero where the image shows nothing. */
NOINLINE float3 panorama_direction(CONSTANT const CameraParams *camera, float2 place)
{
    CONSTANT const float *range = camera->panorama_range;
    const float around = -mix(range[0], range[1], place.x);
    const float up = mix(range[2], range[3], place.y);
    const float2 centred = place * 2.0f - 1.0f;
    switch (camera->panorama_type) {
    case PANORAMA_EQUIRECTANGULAR:
        return vec3(cos(around) * cos(up), sin(around) * cos(up), sin(up));
    case PANORAMA_CYLINDRICAL:
        return vec3(cos(around), sin(around), up);
    case PANORAMA_CUBEMAP_FACE:
        return vec3(1, tan(-centred.x * (PI_F / 4)), tan(centred.y * (PI_F / 4)));
    case PANORAMA_MIRRORBALL: {
        const float depth_squared = 1.0f - dot(centred, centred);
        if (depth_squared < 0.0f) {
            return splat3(0);
        }
        return reflect(vec3(0, -1, 0), vec3(centred.x, -sqrt(depth_squared), centred.y));
    }
    default:
        return fisheye_direction(camera, place);
    }
}

INLINE float2 fisheye_project(CONSTANT const CameraParams *camera, float3 direction)
{
    const float angle = safe_acos(direction.x);
    float r = 2.0f * angle / camera->fisheye_fov;
    if (camera->panorama_type == PANORAMA_FISHEYE_EQUISOLID) {
        r = 2.0f * camera->fisheye_lens * fast_sin(0.5f * angle);
    } else if (camera->panorama_type == PANORAMA_FISHEYE_POLYNOMIAL) {
        CONSTANT const float *k = camera->fisheye_polynomial;
        r = 0;
        for (int step = 0; step < 12; step++) { /* Newton's method. */
            const float slope = -(k[1] + (2 * k[2] + (3 * k[3] + 4 * k[4] * r) * r) * r);
            r -= safe_divide(fisheye_polynomial(camera, r) - angle, slope);
        }
    }
    const float2 side = vec2(-direction.y, direction.z);
    return side * safe_divide(r, length(side)) / fisheye_extent(camera) + 0.5f;
}

/* The inverse, for a unit direction. */
NOINLINE float2 panorama_project(CONSTANT const CameraParams *camera, float3 direction)
{
    CONSTANT const float *range = camera->panorama_range;
    const float around = -atan2(direction.y, direction.x);
    const float rise = safe_divide(direction.z, length(direction.xy));
    const float u = safe_divide(around - range[0], range[1] - range[0]);
    switch (camera->panorama_type) {
    case PANORAMA_EQUIRECTANGULAR:
        return vec2(u, safe_divide(atan(rise) - range[2], range[3] - range[2]));
    case PANORAMA_CYLINDRICAL:
        return vec2(u, safe_divide(rise - range[2], range[3] - range[2]));
    case PANORAMA_CUBEMAP_FACE:
        return vec2(around, atan2(direction.z, direction.x)) * (2 / PI_F) + 0.5f;
    case PANORAMA_MIRRORBALL:
        return normalize_or(direction - vec3(0, 1, 0), vec3(1, 0, 0)).xz * 0.5f + 0.5f;
    default:
        return fisheye_project(camera, direction);
    }
}

#endif

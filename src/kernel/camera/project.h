/* Projection of points onto the image, for window coordinates and the motion pass. */
#ifndef CLEAVE_KERNEL_CAMERA_PROJECT_H
#define CLEAVE_KERNEL_CAMERA_PROJECT_H

#include "kernel/camera/panorama.h"
#include "kernel/math/affine.h"
#include "kernel/scene.h"

/* Where a point in the camera's space appears: (0, 0) is bottom left and (1, 1) top right. */
INLINE float2 camera_space_to_window(const KernelScene *scene, float3 seen)
{
    CONSTANT const CameraParams *camera = &scene->params->camera;
    float2 place = seen.xy;
    if (HAS(scene, FEATURE_PANORAMA) && camera->type == CAMERA_PANORAMA) {
        place = panorama_project(camera, normalize_or(seen, vec3(1, 0, 0)));
    } else if (camera->type == CAMERA_PERSPECTIVE) {
        place *= safe_divide(1.0f, seen.z);
    }
    const float x = (place.x - camera->plane_origin[0]) / camera->pixel_step[0];
    const float y = (place.y - camera->plane_origin[1]) / camera->pixel_step[1];
    return vec2(x / (float)camera->width, 1.0f - y / (float)camera->height);
}

/* The same for a point in world space. */
INLINE float2 camera_to_window(const KernelScene *scene, float3 position)
{
    const Affine to_camera = LOAD_AFFINE(scene->params->camera.to_camera);
    return camera_space_to_window(scene, affine_point(to_camera, position));
}

#endif

/* Finds how long an edge should be at each place, from its size in a picture. */
#include "compile/geometry/dicing_view.h"

#include "kernel/camera/panorama.h"

/* Far above the least length that `facet_length` gives, so that doubling a facet always counts. */
#define LEAST_FACET 1e-12f

/* The radians in a unit of a panorama's view plane, next to its middle. */
static float panorama_scale(const CameraParams *params, size_t axis)
{
    const float step = 1.0f / 256;
    const float2 along = axis ? vec2(0, step) : vec2(step, 0);
    const float3 a = panorama_direction(params, 0.5f + along);
    const float3 b = panorama_direction(params, 0.5f + 2.0f * along);
    const float scale = atan2f(length(cross(a, b)), dot(a, b)) / step;
    return scale > 1e-3f ? scale : PI; /* A pole may lie there, or nothing. */
}

/* Sets the view's type and edges, and returns the shorter side of a pixel on its view plane. */
static float frame_view(const Camera *camera, const CameraParams *params, DicingView *view)
{
    const bool has_own_lens = camera->dicing_viewplane.count != 0;
    const uint sizes[2] = {params->width, params->height};
    const int own_sizes[2] = {camera->dicing_width, camera->dicing_height};
    view->type = has_own_lens ? (uint)camera->dicing_camera_type : params->type;
    float pixel = INFINITY;
    for (size_t axis = 0; axis < 2; axis++) {
        float start = params->plane_origin[axis];
        float span = params->pixel_step[axis] * (float)sizes[axis];
        if (has_own_lens) {
            start = camera->dicing_viewplane.items[2 * axis];
            span = camera->dicing_viewplane.items[2 * axis + 1] - start;
        } else if (view->type == CAMERA_PANORAMA) {
            span *= panorama_scale(params, axis);
        }
        view->low[axis] = fminf(start, start + span);
        view->high[axis] = fmaxf(start, start + span);
        const uint size = own_sizes[axis] ? (uint)own_sizes[axis] : sizes[axis];
        pixel = fminf(pixel, fabsf(span) / (float)size);
    }
    return pixel;
}

DicingView dicing_view(const Compiler *compiler, const Geometry *mesh, uint object)
{
    if (mesh->dicing_length > 0) {
        return (DicingView){.to_camera = transform_identity(),
                            .facet = fmaxf(mesh->dicing_length, LEAST_FACET),
                            .type = CAMERA_ORTHOGRAPHIC};
    }
    const Camera *camera = &compiler->scene->camera;
    const Transform *place = camera->dicing_matrix.count
                                 ? (const Transform *)camera->dicing_matrix.items
                                 : &camera->matrix;
    const Transform to_camera = transform_inverse(place);
    const Transform *to_world = &compiler->scene->objects.items[object].tfm;
    DicingView view = {.to_camera = transform_multiply(&to_camera, to_world)};
    const float pixel = frame_view(camera, &compiler->out->params.camera, &view);
    view.facet = fmaxf(mesh->dicing_rate * pixel, LEAST_FACET);
    const float growth = fmaxf(camera->offscreen_dicing_scale - 1, 0);
    if (view.type == CAMERA_ORTHOGRAPHIC) {
        /* With no distance to compare it with, the way to the picture counts in its half sides. */
        const float width = view.high[0] - view.low[0];
        const float height = view.high[1] - view.low[1];
        view.offscreen_growth = growth / sqrtf((width * width + height * height) / 8);
    } else if (view.type == CAMERA_PERSPECTIVE) {
        view.offscreen_growth = growth;
    }
    return view;
}

float facet_length(const DicingView *view, Vec3 seen)
{
    const bool is_parallel = view->type == CAMERA_ORTHOGRAPHIC;
    const float depth = is_parallel ? 1 : MAX(seen.z, 0);
    const Vec3 inside = {MIN(MAX(seen.x, view->low[0] * depth), view->high[0] * depth),
                         MIN(MAX(seen.y, view->low[1] * depth), view->high[1] * depth),
                         MAX(seen.z, 0)};
    const float outside = vec3_length(vec3_subtract(seen, inside));
    const float distance = is_parallel ? 1 : vec3_length(seen);
    return MAX(view->facet * (distance + outside * view->offscreen_growth), 1e-20f);
}

float edge_facets(const DicingView *view, Vec3 a, Vec3 b)
{
    const Vec3 middle = transform_point(&view->to_camera, vec3_scale(vec3_add(a, b), 0.5f));
    return vec3_length(transform_direction(&view->to_camera, vec3_subtract(a, b))) /
           facet_length(view, middle);
}

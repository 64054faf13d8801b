/* The automatic camera. */
#include <cleave/staging.h>

#include "base/sized.h"
#include "scene/ranges.h"
#include "scene/scene.h"

#define FIELD_OF_VIEW 0.5f /* Radians: a short telephoto lens, which distorts little. */
#define DEFAULT_TURN 0.45f
#define DEFAULT_TILT 0.3f
#define MAX_TILT 1.55f
#define MARGIN 1.1f

enum { STEADY_TURNS = 64 };

typedef struct CameraBasis {
    Vec3 right, up, forward;
} CameraBasis;

static CameraBasis basis_of(float turn, float tilt)
{
    const Vec3 right = {cosf(turn), sinf(turn), 0};
    const Vec3 forward = {-sinf(turn) * cosf(tilt), cosf(turn) * cosf(tilt), -sinf(tilt)};
    return (CameraBasis){right, vec3_cross(right, forward), forward};
}

/* From the box's centre, for each of its corners to be in the picture. */
static float fitting_distance(CameraBasis basis, Vec3 half_size, const Camera *camera)
{
    const float slope =
        tanf(FIELD_OF_VIEW / 2) / MARGIN / (float)MIN(camera->width, camera->height);
    float distance = 0;
    for (int i = 0; i < 8; i++) {
        const Vec3 corner = {i & 1 ? half_size.x : -half_size.x, i & 2 ? half_size.y : -half_size.y,
                             i & 4 ? half_size.z : -half_size.z};
        const float depth = fmaxf(fabsf(vec3_dot(corner, basis.right)) / (float)camera->width,
                                  fabsf(vec3_dot(corner, basis.up)) / (float)camera->height);
        distance = fmaxf(distance, depth / slope - vec3_dot(corner, basis.forward));
    }
    return distance;
}

static void aim(Camera *camera, Bounds bounds, const cleave_viewpoint *view)
{
    if (!(vec3_length(vec3_subtract(bounds.high, bounds.low)) > 0) ||
        bounds.low.x > bounds.high.x) {
        bounds = (Bounds){{-1, -1, -1}, {1, 1, 1}};
    }
    const Vec3 half_size = vec3_scale(vec3_subtract(bounds.high, bounds.low), 0.5f);
    const float tilt = fminf(fmaxf(DEFAULT_TILT + view->tilt, -MAX_TILT), MAX_TILT);
    const CameraBasis basis = basis_of(DEFAULT_TURN + view->turn, tilt);
    float distance = view->steady ? 0 : fitting_distance(basis, half_size, camera);
    for (int i = 0; view->steady && i < STEADY_TURNS; i++) {
        const CameraBasis turned = basis_of(2 * PI * (float)i / STEADY_TURNS, tilt);
        distance = fmaxf(distance, fitting_distance(turned, half_size, camera));
    }
    distance *= exp2f(-view->zoom);
    const Vec3 eye =
        vec3_subtract(vec3_add(bounds.low, half_size), vec3_scale(basis.forward, distance));
    camera->matrix = (Transform){{{basis.right.x, basis.up.x, basis.forward.x, eye.x},
                                  {basis.right.y, basis.up.y, basis.forward.y, eye.y},
                                  {basis.right.z, basis.up.z, basis.forward.z, eye.z}}};
    camera->fov = FIELD_OF_VIEW;
    camera->nearclip = distance * 1e-4f;
    camera->farclip = 2 * (distance + vec3_length(half_size));
    camera->focaldistance = distance;
}

bool cleave_scene_set_viewpoint(cleave_scene *scene, const cleave_viewpoint *view,
                                cleave_error *error)
{
    cleave_viewpoint known;
    if (!sized_read(&known, sizeof known, view, error)) {
        return false;
    }
    if (!scene || !isfinite(known.turn + known.tilt) || !(fabsf(known.zoom) <= 32) ||
        MAX(known.width, known.height) > MAX_IMAGE_SIDE) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT,
                    "a view needs a scene, finite angles, a zoom of -32 to 32 and sides up to %d",
                    MAX_IMAGE_SIDE);
    }
    Camera camera = {0};
    fields_initialize(camera_fields, &camera);
    camera.width = known.width ? (int32_t)known.width : scene->camera.width;
    camera.height = known.height ? (int32_t)known.height : scene->camera.height;
    aim(&camera, scene_bounds(scene), &known);
    fields_release(camera_fields, &scene->camera);
    scene->camera = camera;
    scene->camera_is_automatic = true;
    scene->revisions[PART_CAMERA]++;
    return true;
}

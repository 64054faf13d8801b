/* Compiles the camera: its view plane, lens and motion, and the tables that sample the pixel filter
 * and the shutter. */
#include "compile/motion.h"
#include "compile/settings.h"
#include "compiled/stored.h"

enum { DENSITY_STEPS = 4096 };

/* A density over 0 to 1; it need not be normalised. */
typedef double (*Density)(const Scene *scene, double place);

/* Cycles widens the two bell-shaped filters, so that equal settings look about equally sharp. */
static float filter_span(const FilmSettings *film)
{
    const float widening[] = {
        [FILTER_BOX] = 1, [FILTER_GAUSSIAN] = 3, [FILTER_BLACKMAN_HARRIS] = 2};
    return film->filter_width * widening[film->filter_type];
}

static double filter_density(const Scene *scene, double place)
{
    const double angle = 2 * PI * place;
    switch (scene->film.filter_type) {
    case FILTER_GAUSSIAN:
        return exp(-72 * (place - 0.5) * (place - 0.5));
    case FILTER_BLACKMAN_HARRIS:
        return 0.35875 - 0.48829 * cos(angle) + 0.14128 * cos(2 * angle) - 0.01168 * cos(3 * angle);
    default:
        return 1;
    }
}

static double shutter_density(const Scene *scene, double place)
{
    const FloatArray *curve = &scene->camera.shutter_curve;
    if (!curve->count) {
        return 1;
    }
    const double at = place * (double)curve->count;
    const size_t first = MIN((size_t)at, curve->count - 1);
    const double next = curve->items[MIN(first + 1, curve->count - 1)];
    return curve->items[first] + (next - curve->items[first]) * (at - (double)first);
}

/* Fills a table that turns a uniform number into one between `low` and `low + span`. */
static void tabulate_inverse_cdf(const Scene *scene, Density density, float low, float span,
                                 float *table)
{
    double cdf[DENSITY_STEPS + 1] = {0};
    for (int i = 0; i < DENSITY_STEPS; i++) {
        cdf[i + 1] = cdf[i] + fmax(density(scene, (i + 0.5) / DENSITY_STEPS), 1e-12);
    }
    int step = 0;
    for (int entry = 0; entry < CAMERA_TABLE_SIZE; entry++) {
        /* The ends are drawn in, or a bell's long tails would each get a whole entry's weight. */
        const double u = fmin(fmax(entry, 0.1), CAMERA_TABLE_SIZE - 1.1) / (CAMERA_TABLE_SIZE - 1);
        const double wanted = cdf[DENSITY_STEPS] * u;
        while (cdf[step + 1] < wanted) {
            step++;
        }
        const double within = (wanted - cdf[step]) / (cdf[step + 1] - cdf[step]);
        table[entry] = low + span * (float)((step + within) / DENSITY_STEPS);
    }
}

static void place_view_plane(const Camera *camera, CameraParams *params)
{
    const float width = (float)params->width;
    const float height = (float)params->height;
    float left = camera->viewplane_left;
    float right = camera->viewplane_right;
    float bottom = camera->viewplane_bottom;
    float top = camera->viewplane_top;
    if (left == right || bottom == top) {
        const bool panorama = camera->camera_type == CAMERA_PANORAMA;
        right = panorama ? 1 : width / fminf(width, height);
        top = panorama ? 1 : height / fminf(width, height);
        left = panorama ? 0 : -right;
        bottom = panorama ? 0 : -top;
    }
    const float scale = camera->camera_type == CAMERA_PERSPECTIVE ? tanf(camera->fov / 2) : 1;
    params->plane_origin[0] = left * scale;
    params->plane_origin[1] = top * scale;
    params->pixel_step[0] = (right - left) * scale / width;
    params->pixel_step[1] = (bottom - top) * scale / height;
    params->orthographic_pixel =
        0.5f * (vec3_length(transform_column(&camera->matrix, 0)) * fabsf(params->pixel_step[0]) +
                vec3_length(transform_column(&camera->matrix, 1)) * fabsf(params->pixel_step[1]));
}

static void describe_panorama(const Camera *camera, CameraParams *params)
{
    const float sphere[] = {camera->longitude_min, camera->longitude_max, camera->latitude_min,
                            camera->latitude_max};
    const float cylinder[] = {
        camera->central_cylindrical_range_u_min, camera->central_cylindrical_range_u_max,
        camera->central_cylindrical_range_v_min, camera->central_cylindrical_range_v_max};
    const float polynomial[] = {camera->fisheye_polynomial_k0, camera->fisheye_polynomial_k1,
                                camera->fisheye_polynomial_k2, camera->fisheye_polynomial_k3,
                                camera->fisheye_polynomial_k4};
    params->panorama_type = (uint)camera->panorama_type;
    memcpy(params->panorama_range,
           params->panorama_type == PANORAMA_CYLINDRICAL ? cylinder : sphere, sizeof sphere);
    memcpy(params->fisheye_polynomial, polynomial, sizeof polynomial);
    params->fisheye_fov = camera->fisheye_fov;
    params->fisheye_lens = camera->fisheye_lens;
    params->sensorwidth = camera->sensorwidth;
    params->sensorheight = camera->sensorheight;
}

static void describe_stereo(const Camera *camera, CameraParams *params)
{
    static const float sides[] = {0, -0.5f, 0.5f};
    if (camera->camera_type == CAMERA_ORTHOGRAPHIC || !camera->stereo_eye) {
        return;
    }
    /* As in Cycles, a panorama's sides are its own, so a mirror ball's eyes change places. */
    const bool is_mirrored =
        camera->camera_type == CAMERA_PANORAMA && transform_determinant(&camera->matrix) < 0;
    params->eye_offset =
        sides[camera->stereo_eye] * camera->interocular_distance * (is_mirrored ? -1.0f : 1.0f);
    params->convergence =
        camera->convergence_distance > 0 ? 1 / fmaxf(camera->convergence_distance, 1e-5f) : 0;
    if (camera->use_pole_merge && camera->pole_merge_angle_to > 0) {
        params->pole_merge_start =
            fminf(camera->pole_merge_angle_from, camera->pole_merge_angle_to);
        params->pole_merge_scale =
            1 / fmaxf(camera->pole_merge_angle_to - params->pole_merge_start, 1e-6f);
    }
}

static bool describe_motion(const Scene *scene, CompiledScene *compiled, Error *error)
{
    const Camera *camera = &scene->camera;
    CameraParams *params = &compiled->params.camera;
    params->zoom_start = params->zoom_end = 1;
    if (scene->integrator.motion_blur && camera->use_perspective_motion &&
        camera->camera_type == CAMERA_PERSPECTIVE) {
        params->zoom_start = tanf(camera->fov_pre / 2) / tanf(camera->fov / 2);
        params->zoom_end = tanf(camera->fov_post / 2) / tanf(camera->fov / 2);
        compiled->needs.features |= FEATURE_CAMERA_MOTION;
    }
    if (motion_blurs(scene, &camera->motion)) {
        compiled->needs.features |= FEATURE_CAMERA_MOTION;
        if (!motion_append(compiled, &camera->motion, &params->motion, &params->motion_steps,
                           error)) {
            return false;
        }
    }
    params->motion_blur = scene->integrator.motion_blur;
    params->rolling_shutter = camera->rolling_shutter_type ? camera->rolling_shutter_duration : 1;
    return true;
}

bool compile_camera(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                    Error *error)
{
    const Camera *camera = &scene->camera;
    CameraParams *params = &compiled->params.camera;
    *params = (CameraParams){
        .to_world = store_transform(camera->matrix),
        .to_camera = store_transform(transform_inverse(&camera->matrix)),
        .type = (uint)camera->camera_type,
        .width = options->width,
        .height = options->height,
        .nearclip = camera->nearclip,
        .farclip = camera->farclip,
        .aperturesize = camera->aperturesize,
        .aperture_ratio = camera->aperture_ratio,
        .focaldistance = fmaxf(camera->focaldistance, 1e-5f),
        .blades = (uint)MAX(camera->blades, 0),
        .bladesrotation = remainderf(camera->bladesrotation, 2 * PI),
    };
    place_view_plane(camera, params);
    describe_panorama(camera, params);
    describe_stereo(camera, params);
    if (camera->camera_type == CAMERA_PANORAMA || params->eye_offset != 0) {
        compiled->needs.features |= FEATURE_PANORAMA;
    }
    if (!ARRAY_RESIZE(&compiled->camera_tables, 2 * (size_t)CAMERA_TABLE_SIZE, error)) {
        return false;
    }
    const float span = filter_span(&scene->film);
    tabulate_inverse_cdf(scene, filter_density, -span / 2, span, compiled->camera_tables.items);
    tabulate_inverse_cdf(scene, shutter_density, 0, 1,
                         compiled->camera_tables.items + CAMERA_TABLE_SIZE);
    return describe_motion(scene, compiled, error);
}

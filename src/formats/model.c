/* Gives a model file the settings, camera and light that it lacks, and sets its time. */
#include "formats/model.h"

#include <cleave/staging.h>

#include "formats/text.h"
#include "scene/ranges.h"

enum { DEFAULT_WIDTH = 1024, DEFAULT_HEIGHT = 768 };

/* Blender's, which suit glass and cut-outs better than those of Cycles' XML. */
static void choose_settings(Scene *scene)
{
    scene->integrator.max_bounce = scene->integrator.max_transmission_bounce = 12;
    scene->integrator.transparent_max_bounce = 64; /* Culled back faces count too. */
    scene->integrator.filter_glossy = 1;
    scene->film.filter_type = FILTER_BLACKMAN_HARRIS;
    scene->film.filter_width = 1.5f;
}

/* A side that is left out keeps the default shape. */
static int32_t choose_side(uint32_t side, uint32_t other, uint32_t own_default,
                           uint32_t other_default)
{
    const uint32_t scaled = other ? other * own_default / other_default : own_default;
    return (int32_t)(side ? side : MIN(MAX(scaled, 1), MAX_IMAGE_SIDE));
}

bool model_read(ModelReader read, const char *path, const cleave_load_options *options,
                const Log *log, Scene *scene, Error *error)
{
    if (MAX(options->width, options->height) > MAX_IMAGE_SIDE) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "a picture's side is at most %d", MAX_IMAGE_SIDE);
    }
    choose_settings(scene);
    scene->is_converted = true;
    scene->camera.width =
        choose_side(options->width, options->height, DEFAULT_WIDTH, DEFAULT_HEIGHT);
    scene->camera.height =
        choose_side(options->height, options->width, DEFAULT_HEIGHT, DEFAULT_WIDTH);
    Model model = {path, log, options->camera, .size_is_given = options->width && options->height};
    return name_map_set(&scene->sources, path, 0, error) && read(&model, scene, error) &&
           (scene->objects.count ||
            log_warning(log, error, "%s: there is nothing to draw", path)) &&
           (model.has_camera || cleave_scene_set_viewpoint(scene, NULL, error)) &&
           (model.has_light || cleave_scene_set_environment(scene, NULL, error));
}

bool model_read_contents(const Model *model, ByteArray *contents, Error *error)
{
    if (model->camera) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: it has no camera \"%s\"", model->path,
                    model->camera);
    }
    if (!text_read(model->path, contents, error)) {
        return false;
    }
    if (!contents->count) {
        ARRAY_FREE(contents);
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: the file is empty", model->path);
    }
    return true;
}

Transform transform_from_parts(const float translation[3], const float rotation[4],
                               const float scale[3])
{
    const float x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    const float norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    Transform result = {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                         {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                         {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}}};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            result.m[row][column] *= scale[column];
        }
        result.m[row][3] = translation[row];
    }
    return result;
}

Transform transform_without_scale(const Transform *transform, float z_sign)
{
    const Vec3 z = vec3_normalize(transform_column(transform, 2));
    const Vec3 x = vec3_normalize(vec3_cross(transform_column(transform, 1), z));
    const Vec3 y = vec3_cross(z, x), place = transform_column(transform, 3);
    return (Transform){{{x.x, y.x, z_sign * z.x, place.x},
                        {x.y, y.y, z_sign * z.y, place.y},
                        {x.z, y.z, z_sign * z.z, place.z}}};
}

bool cleave_scene_set_time(cleave_scene *scene, float frame, float seconds, cleave_error *error)
{
    if (!scene || !isfinite(frame) || !isfinite(seconds)) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT,
                    "setting the time needs a scene and finite numbers");
    }
    scene->frame = frame;
    scene->seconds = seconds;
    scene->revisions[PART_SHADERS]++;
    return !scene->animator || scene->animator->pose(scene->animator, seconds, error);
}

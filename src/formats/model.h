/* What the readers of model files share. Unlike Cycles' XML, those formats have no render settings
 * and often no camera or light. */
#ifndef CLEAVE_FORMATS_MODEL_H
#define CLEAVE_FORMATS_MODEL_H

#include <cleave/scene.h>

#include "base/log.h"
#include "scene/scene.h"

#define COLOR_ATTRIBUTE "Col" /* Vertex colours, linear, with alpha. */

/* The user's wishes, and what the reader found. The scene's camera has the wanted size already. */
typedef struct Model {
    const char *path;
    const Log *log;
    const char *camera; /* A name or an index, or NULL for the first. */
    bool size_is_given; /* Else a camera of the file may change the picture's shape. */
    bool has_camera, has_light;
} Model;

/* Fills a new scene. After a failure the scene is only fit to be destroyed. */
typedef bool (*ModelReader)(Model *model, Scene *scene, Error *error);

/* Reads with good settings, then adds the camera and the light that the file lacks. */
bool model_read(ModelReader read, const char *path, const cleave_load_options *options,
                const Log *log, Scene *scene, Error *error);

/* The bytes of a file of a format that has no cameras. An empty one is refused. */
bool model_read_contents(const Model *model, ByteArray *contents, Error *error);

/* Scales, turns and then moves. `rotation` is a quaternion as x, y, z, w, of any length. */
Transform transform_from_parts(const float translation[3], const float rotation[4],
                               const float scale[3]);

/* Cameras and lights take a node's place and direction, but not its scale. */
Transform transform_without_scale(const Transform *transform, float z_sign);

/* From a world with Y up to ours, with Z up. */
static inline Transform transform_from_y_up(void)
{
    return (Transform){{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
}

#endif

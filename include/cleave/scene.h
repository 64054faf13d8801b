/* Scenes: load one from a file, and ask what it holds. */
#ifndef CLEAVE_SCENE_H
#define CLEAVE_SCENE_H

#include <cleave/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cleave_scene cleave_scene;

typedef struct cleave_load_options {
    size_t size;
    cleave_log_function log; /* Receives warnings; NULL drops them. */
    void *log_user;          /* Passed to `log`. */
    bool strict;             /* The first warning is an error. */
    /* The rest is for model files; Cycles' XML has one camera, and sets the picture's size.
     * The name or index of a camera; NULL is the first, or a view that frames the model. */
    const char *camera;
    uint32_t width, height; /* Of the picture, so that the lens suits its shape; 0 chooses. */
} cleave_load_options;

/* Reads a scene file. `options` may be NULL. Pictures that it names are read when it is rendered.
 */
CLEAVE_API cleave_scene *cleave_scene_load(const char *path, const cleave_load_options *options,
                                           cleave_error *error);

/* Makes the scene what an XML file describes, in which <keep> stands for elements that have not
 * changed; see docs/scene-format.md. A session then prepares only what differs. Earlier items of
 * <cleave/edit.h> must be found again. A failure leaves the scene as it was. Of `options`, which
 * may be NULL, the fields for model files are not used. */
CLEAVE_API bool cleave_scene_update(cleave_scene *scene, const char *path,
                                    const cleave_load_options *options, cleave_error *error);

/* Whether the scene was read from the file at `path`, or names it as a picture or a light's
 * profile, under any name or link. Ask before writing there. */
CLEAVE_API bool cleave_scene_uses_file(const cleave_scene *scene, const char *path);

/* `scene` may be NULL. */
CLEAVE_API void cleave_scene_destroy(cleave_scene *scene);

/* Primitives are counted once for each instance, before subdivision. */
typedef struct cleave_scene_info {
    size_t size;
    uint64_t triangles, curves, points;
    uint64_t objects, geometries, lights;
    uint64_t shaders; /* Not counting the built-in ones. */
    /* The lowest and the highest corner of the box around all vertices, in world space. Zero for a
     * scene with none. */
    float bounds[2][3];
    uint32_t width, height; /* Of the camera's picture. */
    uint32_t samples;       /* 0 when the scene does not say. */
} cleave_scene_info;

/* Fills as much of `info` as its `size` has room for. */
CLEAVE_API void cleave_scene_get_info(const cleave_scene *scene, cleave_scene_info *info);

#ifdef __cplusplus
}
#endif

#endif

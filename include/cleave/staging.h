/* Staging a scene: a camera that frames it, a world that lights it, and a moment of its animation.
 * These edit the scene; start a session again to see the result. */
#ifndef CLEAVE_STAGING_H
#define CLEAVE_STAGING_H

#include <cleave/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All zero is a view from the front (-Y), a little to the right and above, that fills the picture.
 */
typedef struct cleave_viewpoint {
    size_t size;
    float turn;             /* Radians from there, anticlockwise about Z. */
    float tilt;             /* Radians upwards from there. It stops short of the poles. */
    float zoom;             /* Each unit halves the distance. */
    bool steady;            /* Leave room for every turn, so that the distance does not change. */
    uint32_t width, height; /* Of the picture; 0 keeps the camera's. */
} cleave_viewpoint;

/* Replaces the camera with a perspective one that looks at all of the geometry. `view` may be NULL.
 */
CLEAVE_API bool cleave_scene_set_viewpoint(cleave_scene *scene, const cleave_viewpoint *view,
                                           cleave_error *error);

/* Replaces the world with an equirectangular picture, or with a studio's soft boxes if `path` is
 * NULL. */
CLEAVE_API bool cleave_scene_set_environment(cleave_scene *scene, const char *path,
                                             cleave_error *error);

/* Sets what the Scene Time node gives, and poses what the scene's file animates. The rest of the
 * scene, edits included, is kept. */
CLEAVE_API bool cleave_scene_set_time(cleave_scene *scene, float frame, float seconds,
                                      cleave_error *error);

#ifdef __cplusplus
}
#endif

#endif

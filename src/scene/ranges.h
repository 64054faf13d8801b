/* Checks that settings have values which they may take; settings.h gives the ranges. */
#ifndef CLEAVE_SCENE_RANGES_H
#define CLEAVE_SCENE_RANGES_H

#include "scene/settings.h"

/* Checks one field of a table of settings, not of a node. The error does not name the field. */
bool setting_check(const Field *field, const void *owner, Error *error);

/* Checks what depends on several of the camera's settings. */
bool camera_check(const Camera *camera, Error *error);

#endif

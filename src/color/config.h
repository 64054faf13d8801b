/* An OpenColorIO configuration, which is read only when something needs it. */
#ifndef CLEAVE_COLOR_CONFIG_H
#define CLEAVE_COLOR_CONFIG_H

#include "base/log.h"
#include "base/transform.h"
#include "color/ocio_bridge.h"

#define ROLE_SCENE_LINEAR "scene_linear"

/* Set `path` and `log`, and zero the rest. */
typedef struct ColorConfig {
    const char *path; /* NULL stands for $OCIO, if that is set. */
    const Log *log;
    bool is_tried;
    const OcioBridge *ocio;
    OcioConfig *opened;    /* NULL if there is none. */
    Transform from_rec709; /* To its scene_linear. */
} ColorConfig;

/* Does nothing the second time. A `path` that cannot be read is an error. A bad $OCIO may be meant
 * for another program, so it is only a warning, and leaves `opened` NULL. */
bool color_config_open(ColorConfig *config, Error *error);
void color_config_close(ColorConfig *config);

/* Converts colours in place, between two spaces of an opened configuration. */
bool color_config_convert(const ColorConfig *config, const char *from, const char *to, Vec3 *colors,
                          size_t count, Error *error);

/* The same as a matrix; it is an error if no matrix does it. */
bool color_config_matrix(const ColorConfig *config, const char *from, const char *to,
                         Transform *matrix, Error *error);

#endif

/* The table of the module libcleave-ocio, a C interface to OpenColorIO. */
#ifndef CLEAVE_COLOR_OCIO_BRIDGE_H
#define CLEAVE_COLOR_OCIO_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct OcioConfig OcioConfig;
typedef struct OcioProcessor OcioProcessor;

/* Why a function gave NULL. */
typedef struct OcioProblem {
    char text[1200];
} OcioProblem;

typedef enum OcioSpaceKind { OCIO_ABSENT, OCIO_COLOR, OCIO_DATA } OcioSpaceKind;

/* A display or a view that is NULL is the configuration's default; so is a look, which is none. */
typedef struct OcioView {
    const char *display, *view, *look;
} OcioView;

typedef struct OcioBridge {
    const char *(*version)(void);
    OcioConfig *(*open)(const char *path, OcioProblem *problem);
    void (*close)(OcioConfig *config);
    OcioSpaceKind (*space_kind)(const OcioConfig *config, const char *name);
    /* NULL if only the default rule matches. The name lasts as long as the configuration. */
    const char *(*space_of_file)(const OcioConfig *config, const char *path);
    bool (*has_view)(const OcioConfig *config, OcioView view);
    bool (*is_raw_view)(const OcioConfig *config, OcioView view); /* It shows numbers as data. */

    OcioProcessor *(*conversion)(const OcioConfig *config, const char *from, const char *to,
                                 OcioProblem *problem);
    /* From the role scene_linear. */
    OcioProcessor *(*view)(const OcioConfig *config, OcioView view, OcioProblem *problem);
    /* In place, on three floats a colour. Several threads may call it. False without memory. */
    bool (*apply)(const OcioProcessor *processor, float *colors, size_t count);
    void (*release)(OcioProcessor *processor);
} OcioBridge;

#endif

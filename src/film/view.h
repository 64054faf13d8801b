/* The way from a picture's light to a display: an OpenColorIO view, or a built-in one. */
#ifndef CLEAVE_FILM_VIEW_H
#define CLEAVE_FILM_VIEW_H

#include "color/config.h"
#include "film/picture.h"

typedef struct View {
    ColorConfig config;
    OcioProcessor *processor; /* NULL for a built-in view. */
    cleave_view built_in;
    bool is_raw;      /* The processor takes the working space as it is. */
    Transform matrix; /* From the picture's space to the one that the view takes. */
} View;

/* `picture` may be NULL, to check the options alone. Close the view even after a failure. */
bool view_open(View *view, const Picture *picture, const cleave_output_options *options,
               const Log *log, Error *error);
bool view_apply(const View *view, Vec3 *colors, size_t count, Error *error);
void view_close(View *view);

/* Records the working space in attributes, which files and merging keep. */
bool picture_set_working_space(Picture *picture, const Transform *from_rec709, Error *error);

#endif

/* The first part of an OpenEXR file, at its largest level, through OpenEXR's core library. */
#ifndef CLEAVE_IMAGE_EXR_PART_H
#define CLEAVE_IMAGE_EXR_PART_H

#include "image/codec.h"
#include "image/exr_bridge.h"

#include <openexr.h>

/* Must not move while it is open. */
typedef struct ExrPart {
    EncodedImage file;
    exr_context_t context;
    const exr_attr_chlist_t *channels; /* In the order of their names. */
    exr_attr_box2i_t window;
    int64_t width, height;
    bool tiled;
    bool needs_bridge;  /* See exr_bridge.h. */
    bool is_subsampled; /* Then only exr_part_read_colors decodes it. */
} ExrPart;

/* Close the part whether or not this succeeds. */
bool exr_part_open(ExrPart *part, const EncodedImage *file, Error *error);
void exr_part_close(ExrPart *part);

bool exr_part_read(const ExrPart *part, const ExrTargets *targets, Error *error);

/* Fills an image of the part's size, with three or four halves, from luminance and chroma. */
bool exr_part_read_colors(const ExrPart *part, Image *image, Error *error);

#endif

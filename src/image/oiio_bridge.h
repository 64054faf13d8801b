/* The bridge to OpenImageIO, which decodes the formats that have no quick reader of their own. */
#ifndef CLEAVE_IMAGE_OIIO_BRIDGE_H
#define CLEAVE_IMAGE_OIIO_BRIDGE_H

#include "base/image.h"

#include <cleave/common.h>

typedef struct OiioFile {
    const char *format;   /* OpenImageIO's name for it. */
    const char *path;     /* Read only if there are no `bytes`. */
    const uint8_t *bytes; /* May be NULL. */
    size_t size;
    void *reader; /* The bridge's own. */
    cleave_status status;
    char problem[256];
} OiioFile;

typedef struct MipLevels {
    uint32_t count;       /* Each has half the last one's width and height, rounded down. */
    char fingerprint[48]; /* The hash of the pixels that the file's maker left in it, if any. */
} MipLevels;

/* A pixel of a level, from its top left. */
typedef struct MipPlace {
    uint32_t level, x, y;
} MipPlace;

typedef struct OiioBridge {
    /* Describes the largest level of the first picture, as it will be decoded: with at most four
     * channels. Close the file whether or not this succeeds. */
    bool (*open)(OiioFile *file, Image *header);
    bool (*decode)(OiioFile *file, const Image *target);
    void (*close)(OiioFile *file);

    /* Makes an open file's levels readable by its `path` alone. Fails if it has no tiles. */
    bool (*open_levels)(OiioFile *file, MipLevels *levels);
    bool (*read_part)(OiioFile *file, MipPlace corner, const Image *target);
    void (*close_levels)(OiioFile *file);
} OiioBridge;

#endif

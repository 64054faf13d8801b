/* A .tx file: a TIFF or an OpenEXR in tiles, with mip levels, of which any part is read alone. */
#ifndef CLEAVE_IMAGE_MIP_FILE_H
#define CLEAVE_IMAGE_MIP_FILE_H

#include "base/error.h"
#include "image/oiio_bridge.h"

typedef struct MipFile {
    const OiioBridge *bridge;
    const char *path; /* The caller's. */
    MipLevels levels;
} MipFile;

/* By its name alone. */
bool is_mip_file(const char *path);

/* False if it has no tiles, is not the picture that `header` describes, or cannot be opened. It
 * need not be closed then. */
bool mip_file_open(MipFile *file, const char *path, const Image *header);

/* Fills `target`, whose samples are as in the header. Any thread may call it. */
bool mip_file_read(const MipFile *file, MipPlace corner, const Image *target, Error *error);

void mip_file_close(const MipFile *file);

#endif

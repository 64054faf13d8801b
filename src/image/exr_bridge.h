/* OpenEXR's C++ library, for what version 3.1 of its core cannot decode, or decodes wrongly: DWA,
 * B44 with float channels, and subsampled chroma. Exceptions do not get past it. */
#ifndef CLEAVE_IMAGE_EXR_BRIDGE_H
#define CLEAVE_IMAGE_EXR_BRIDGE_H

#include "base/image.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ExrBridgeFile {
    const uint8_t *bytes;
    size_t size;
    int64_t width, height; /* That the targets have room for. */
    char problem[256];     /* Why it failed; empty if memory ran out. */
} ExrBridgeFile;

/* Where channels are decoded to. */
typedef struct ExrTargets {
    void *const *channels; /* In the order of their names; NULL for those not wanted. */
    size_t pixel_bytes, row_bytes;
    bool is_half; /* Else they get floats. Only halves can be read as halves. */
} ExrTargets;

bool exr_bridge_read(ExrBridgeFile *file, const ExrTargets *targets, size_t count);

/* Luminance and chroma become RGB, or with four channels RGBA. The image holds halves. */
bool exr_bridge_read_colors(ExrBridgeFile *file, const Image *image);

#ifdef __cplusplus
}
#endif

#endif

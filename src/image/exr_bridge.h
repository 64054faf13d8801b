/* OpenEXR's C++ library, for what version 3.1 of its core cannot decode, or decodes wrongly: DWA,
 * B44 with float channels, and subsampled chroma. Exceptions do not get past it. */
#ifndef CLEAVE_IMAGE_EXR_BRIDGE_H
#define CLEAVE_IMAGE_EXR_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ExrBridgeFile {
    const uint8_t *bytes;
    size_t size;
    int64_t width, height; /* That the targets have room for. */
    char problem[256];     /* Why it failed; empty if memory ran out. */
} ExrBridgeFile;

/* As exr_part_read: a target for each channel, in the order of their names. */
bool exr_bridge_read(ExrBridgeFile *file, float *const *targets, size_t count, size_t stride);

/* Luminance and chroma become RGB, or with four channels RGBA. */
bool exr_bridge_read_colors(ExrBridgeFile *file, float *pixels, size_t channels);

#ifdef __cplusplus
}
#endif

#endif

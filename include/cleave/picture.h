/* Pictures: the passes of a render as floats, ready to read, show or write.
 *
 * A picture is a copy, and outlives the session that made it. Functions that take it as const may
 * run on several threads at once. Rows run from the top, without padding. */
#ifndef CLEAVE_PICTURE_H
#define CLEAVE_PICTURE_H

#include <cleave/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cleave_picture cleave_picture;

/* Owned by its picture. */
typedef struct cleave_pass {
    size_t size;
    const char *name;     /* As Blender names it: "Combined", "Depth", "Diffuse Color". */
    const char *channels; /* A letter each, such as "RGBA" or "Z". */
    uint32_t channel_count;
    uint32_t width, height;
    const float *values; /* Interleaved. Colours are linear, and multiplied by alpha. */
} cleave_pass;

/* How light is turned into a display's sRGB. */
typedef enum cleave_view {
    CLEAVE_VIEW_STANDARD = 0, /* Clips at 1. */
    CLEAVE_VIEW_AGX = 1,      /* The configuration's AgX, or else a formula in its style. */
    CLEAVE_VIEW_NEUTRAL = 2   /* Khronos PBR Neutral: keeps base colours, compresses highlights. */
} cleave_view;

typedef struct cleave_output_options {
    size_t size;
    /* For displays, PNG and JPEG. */
    const char *pass; /* NULL is "Combined". Counts, such as "bvh_steps", get false colours. */
    cleave_view view;
    float exposure;   /* In stops. */
    float dither;     /* Noise that hides banding, in steps of an 8-bit value; 1 is usual. */
    int png_bits;     /* 8 or 16; 0 is 8. */
    int jpeg_quality; /* 1 to 100; 0 is 90. */
    /* For EXR: store colours as half floats. Depths, positions and identifiers stay whole. */
    bool half;
    /* OpenColorIO, for displays, PNG and JPEG. Each may be NULL. */
    const char *ocio_config; /* A file; NULL is $OCIO. */
    const char *display;     /* NULL is the configuration's default. */
    const char *view_name;   /* It overrules `view`. "" is the default view, or else `view`. */
    const char *look;
} cleave_output_options;

CLEAVE_API void cleave_picture_destroy(cleave_picture *picture);

/* Pass 0 is "Combined". NULL past the end. */
CLEAVE_API const cleave_pass *cleave_picture_pass(const cleave_picture *picture, size_t index);

/* Ignores letter case, and takes '_' for ' '. NULL when there is none. */
CLEAVE_API const cleave_pass *cleave_picture_find_pass(const cleave_picture *picture,
                                                       const char *name);

/* Where the passes' first pixel lies in the frame: at 0, 0 unless they hold only a part of it. */
CLEAVE_API void cleave_picture_origin(const cleave_picture *picture, uint32_t *x, uint32_t *y);

/* A text that goes into an EXR's header, such as a Cryptomatte manifest. False past the end. */
CLEAVE_API bool cleave_picture_attribute_at(const cleave_picture *picture, size_t index,
                                            const char **name, const char **text);

/* Fills width x height x 4 bytes with sRGB and straight alpha. `options` may be NULL. */
CLEAVE_API bool cleave_picture_display(const cleave_picture *picture,
                                       const cleave_output_options *options, uint8_t *rgba,
                                       cleave_error *error);

/* The extension picks the format: .exr holds every pass; .png, .jpg and .jpeg hold one. The file
 * appears by rename, so a failure leaves an earlier one whole. A symbolic link is followed.
 * `options` may be NULL. */
CLEAVE_API bool cleave_picture_write(const cleave_picture *picture, const char *path,
                                     const cleave_output_options *options, cleave_error *error);

/* Fails, before hours are spent, if the extension is unknown (CLEAVE_ERROR_ARGUMENT) or the file
 * cannot be made (CLEAVE_ERROR_FILE). Changes nothing on the disk, except that it removes the
 * drafts of this file that a killed process left. */
CLEAVE_API bool cleave_picture_check_path(const char *path, cleave_error *error);

/* Fails likewise if the options or their view cannot be used; the error lists the choices. `log`
 * may be NULL; it is warned if $OCIO cannot be read, and built-in views will be used. */
CLEAVE_API bool cleave_output_options_check(const cleave_output_options *options,
                                            cleave_log_function log, void *log_user,
                                            cleave_error *error);

/* The text of one of the attributes that an EXR file of it would have, or NULL. */
CLEAVE_API const char *cleave_picture_attribute(const cleave_picture *picture, const char *name);
#define CLEAVE_ATTRIBUTE_WARNING "cleave/warning"

/* Joins EXR files that hold different samples of one render, weighting each by its samples. Parts
 * that overlap, or differ in scene, size, seed or passes, are refused. Where the parts' releases
 * cannot compare their scenes, the result says so in CLEAVE_ATTRIBUTE_WARNING. */
CLEAVE_API cleave_picture *cleave_picture_merge(const char *const *paths, size_t count,
                                                cleave_error *error);

/* Render with these passes too, and the denoiser keeps far more detail. */
#define CLEAVE_DENOISING_PASSES "denoising_albedo,denoising_normal"

/* Denoises "Combined" with Open Image Denoise 2, and keeps what it was as "Noisy Image". A failure
 * changes nothing. The library is looked for at CLEAVE_OIDN_LIBRARY if that is set; else in the
 * system's folders, in the conda environment, and beside a `blender` on PATH. */
CLEAVE_API bool cleave_picture_denoise(cleave_picture *picture, cleave_error *error);

/* Whether denoising can work here. If not, the error says how to get the library. */
CLEAVE_API bool cleave_denoiser_check(cleave_error *error);

#ifdef __cplusplus
}
#endif

#endif

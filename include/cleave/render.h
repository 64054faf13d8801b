/* Sessions: rendering a scene on some devices, in the background.
 *
 *     cleave_session *session = cleave_session_create(NULL, &error);
 *     cleave_session_start(session, scene, NULL, &error);
 *     cleave_session_finish(session, &error);
 *     cleave_picture *picture = cleave_session_picture(session, &error);
 *
 * Sessions are independent, and several may run at once. One thread at a time starts, finishes and
 * destroys a session. While it is not starting or destroying it, any thread may call the rest.
 *
 * On one kind of device, the picture's bits depend only on the scene, the seed and the samples:
 * not on threads, tiles, memory limits, pictures taken on the way or interruptions. An
 * `interactive` or `animation` session may round differently from a plain one. */
#ifndef CLEAVE_RENDER_H
#define CLEAVE_RENDER_H

#include <cleave/device.h>
#include <cleave/picture.h>
#include <cleave/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cleave_session cleave_session;

typedef struct cleave_session_options {
    size_t size;
    const char *devices; /* See <cleave/device.h>. */
    int threads;         /* Of the CPU; 0 is every core. */
    cleave_kernel kernel;
    cleave_layout layout;
    uint64_t memory_limit; /* Bytes on each OpenCL device; 0 is what it has. */
    bool interactive;      /* Answer quickly and seldom rebuild kernels, at some cost in speed. */
    bool profile;          /* Time each stage, for cleave_session_stage. */
    bool strict;           /* A warning about the scene is an error. */
    cleave_log_function log;
    void *log_user;
    /* Things will move between renders. Where a frame is quick enough to repay it, each geometry
     * then keeps a tree of its own, as it always does in an interactive session. */
    bool animation;
    /* The OpenColorIO configuration that defines the scene's colour spaces. NULL is $OCIO. */
    const char *ocio_config;
} cleave_session_options;

/* In pixels, from the top left. */
typedef struct cleave_region {
    uint32_t x, y, width, height;
} cleave_region;

/* Where a field is zero, the scene's own setting holds. */
typedef struct cleave_render_options {
    size_t size;
    uint32_t width, height;
    uint32_t samples;       /* For each pixel, at most. A scene that names none gets 128. */
    uint32_t sample_offset; /* The first sample, so that parts from several machines differ. */
    bool use_seed;
    uint32_t seed;
    float noise_threshold; /* Of adaptive sampling; negative turns that off. */
    double time_limit;     /* Seconds of rendering, though every pixel gets one sample. */
    cleave_region region;  /* The rest of the picture is left transparent. */
    uint32_t tile_size;    /* The longest side of a tile. Tiles are used anyway where needed. */
    const char *passes;    /* Names from cleave_pass_name, with commas between. */
    /* A file that the film is saved to now and then, on cancelling and at the end. If it exists,
     * the render goes on from it; one that is damaged or of another scene is refused. */
    const char *checkpoint;
    double checkpoint_seconds; /* Between saves; 0 is 300. */
    /* Instead of the camera's view, a map over an object's UVs, 1024 pixels square unless sized:
     * "combined", "ao", "normal" (in tangent space), "object_normal", "diffuse", "diffuse_color",
     * "glossy", "glossy_color", "emission" or "roughness". It is the picture's only pass. */
    const char *bake;
    const char *bake_object; /* NULL: the scene's bake targets, or its only mesh with UVs. */
    uint32_t bake_margin;    /* Pixels by which the map's islands are grown. */
} cleave_render_options;

typedef enum cleave_state {
    CLEAVE_STATE_IDLE = 0,
    CLEAVE_STATE_LOADING = 1, /* The devices are taking the scene and building their kernels. */
    CLEAVE_STATE_RENDERING = 2,
    CLEAVE_STATE_ENDED = 3 /* cleave_session_finish says how. */
} cleave_state;

typedef struct cleave_progress {
    size_t size;
    cleave_state state;
    uint32_t samples_done, samples; /* Of the pixels that are not finished yet. */
    double fraction;                /* 0 to 1. */
    double seconds;                 /* Since the first ray. */
    double seconds_left;            /* Negative while that is unknown. */
} cleave_progress;

typedef struct cleave_stats {
    size_t size;
    const char *device; /* Names, with " + " between. They last until the next start. */
    const char *kernel; /* "native", "split" or "mega", likewise. */
    uint32_t width, height;
    uint32_t samples;       /* The most that a pixel has had. */
    uint64_t paths;         /* In the film, those of a checkpoint included. */
    double prepare_seconds; /* Making trees and tables, and handing them to the devices. */
    double compile_seconds; /* Building or fetching kernels. */
    double render_seconds;  /* From the first ray until the film was in the host's memory. */
    uint64_t triangles;     /* Counting every instance. */
    float bounds[2][3];     /* Lowest and highest corners, or zero. Loose, if interactive. */
    uint64_t scene_bytes, film_bytes;
    uint32_t programs_built, programs_cached;
    uint64_t peak_device_bytes; /* On the device that used most. */
    /* What this start had to make, because the last one had not left it. */
    uint64_t shapes_built, trees_built, textures_read;
    uint64_t uploaded_bytes; /* Of the scene, to all OpenCL devices. */
} cleave_stats;

typedef struct cleave_stage {
    size_t size;
    const char *device, *name;
    double seconds;
    uint64_t launches;
    double fill;    /* The mean share of the path pool that its queue held. */
    uint64_t paths; /* The sum of its queue's lengths: for a tracing stage, its rays. */
} cleave_stage;

/* Opens the devices. One that is named and absent is an error. `options` may be NULL. */
CLEAVE_API cleave_session *cleave_session_create(const cleave_session_options *options,
                                                 cleave_error *error);

/* Cancels any render first. */
CLEAVE_API void cleave_session_destroy(cleave_session *session);

/* Cancels any earlier render, prepares the scene, and returns while rendering goes on. After that
 * the scene may be edited or destroyed; start again to see the edits. `options` may be NULL.
 * Shapes, trees and textures that the last start prepared are kept if they are wanted again,
 * whichever scene that was. A texture's file is read again if its size or times have changed,
 * except when only the camera of an interactive session has. */
CLEAVE_API bool cleave_session_start(cleave_session *session, const cleave_scene *scene,
                                     const cleave_render_options *options, cleave_error *error);

/* As start, but renders nothing: it gives the scene's warnings and its part of the statistics. */
CLEAVE_API bool cleave_session_inspect(cleave_session *session, const cleave_scene *scene,
                                       const cleave_render_options *options, cleave_error *error);

/* Returns true as soon as no render is running, or false after `seconds`. */
CLEAVE_API bool cleave_session_wait(cleave_session *session, double seconds);

/* Waits for the end. A render that was cut short gives CLEAVE_ERROR_CANCELLED. After that or any
 * other failure, the picture so far can still be taken. */
CLEAVE_API bool cleave_session_finish(cleave_session *session, cleave_error *error);

/* Returns at once; the render ends within a second, unless a driver is building a kernel.
 * Safe in a signal handler. */
CLEAVE_API void cleave_session_cancel(cleave_session *session);

/* Here and below, set the struct's `size` first. */
CLEAVE_API void cleave_session_progress(cleave_session *session, cleave_progress *progress);

/* The picture so far. During a render, this pauses the devices for a moment. */
CLEAVE_API cleave_picture *cleave_session_picture(cleave_session *session, cleave_error *error);

/* The same, but its passes hold only the render's region, so that it takes no memory for the rest.
 * Files that are written from it still have the whole frame. It has "Combined" and those of the
 * render's passes that `passes` names, or all of them if that is NULL. */
CLEAVE_API cleave_picture *cleave_session_region_picture(cleave_session *session,
                                                         const char *passes, cleave_error *error);

/* For a program that copies the passes into memory of its own. It waits for the render to end, and
 * moves the lowest rows that are left of the region into `*band`, which is NULL once there are
 * none. The session frees their part of the film, so ask for its statistics and any other picture
 * first. No other thread may use the session meanwhile. `passes` is as above. */
CLEAVE_API bool cleave_session_take_band(cleave_session *session, const char *passes,
                                         cleave_picture **band, cleave_error *error);

/* One blank pixel with the passes that this render's picture will have, so that their names are
 * known before any work is done. `options` may be NULL. */
CLEAVE_API cleave_picture *cleave_picture_outline(const cleave_scene *scene,
                                                  const cleave_render_options *options,
                                                  cleave_error *error);

typedef enum cleave_pixel_format {
    CLEAVE_PIXELS_BYTES = 0, /* Four bytes: sRGB with straight alpha. */
    CLEAVE_PIXELS_HALVES = 1 /* Four half floats: linear, and multiplied by alpha. */
} cleave_pixel_format;

/* For a viewport: the combined pass so far, straight from the film, converted on an OpenCL device
 * where that repays. `pixels` gets the render's region, row by row from the top, and `size`
 * must be exactly its bytes. During a render, this pauses the devices for a moment. */
CLEAVE_API bool cleave_session_pixels(cleave_session *session, cleave_pixel_format format,
                                      void *pixels, size_t size, cleave_error *error);

/* These two wait for the render to end. There are stages only if `profile` was set, and
 * cleave_session_stage returns false past the last. */
CLEAVE_API void cleave_session_stats(cleave_session *session, cleave_stats *stats);
CLEAVE_API bool cleave_session_stage(cleave_session *session, size_t index, cleave_stage *stage);

/* The names that `passes` takes, such as "bvh_steps". NULL past the end. */
CLEAVE_API const char *cleave_pass_name(size_t index);

#ifdef __cplusplus
}
#endif

#endif

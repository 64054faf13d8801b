/* Building a scene in code, and editing one that was loaded.
 *
 * Settings, node types and sockets have the names and defaults that they have in scene files; see
 * docs/scene-format.md. Everything that is passed in is copied. A call that fails leaves the scene
 * as it was. Do not edit a scene while another thread is using it.
 *
 *     cleave_scene *scene = cleave_scene_create(&error);
 *     cleave_item red = cleave_add_shader(scene, "red", &error);
 *     cleave_item bsdf = cleave_add_node(scene, red, "diffuse_bsdf", &error);
 *     cleave_set(scene, bsdf, "color", "0.8 0.1 0.1", &error);
 *     cleave_connect(scene, bsdf, "BSDF", red, "surface", &error);
 *     cleave_geometry shape = {.size = sizeof shape, .vertex_count = 3, .positions = {points},
 *                              .face_count = 1, .corners = {indices},
 *                              .shader_count = 1, .shaders = &red};
 *     cleave_add_object(scene, cleave_add_geometry(scene, &shape, &error), NULL, &error);
 */
#ifndef CLEAVE_EDIT_H
#define CLEAVE_EDIT_H

#include <cleave/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Names one part of one scene, for as long as the scene lives. Zero is none, and is what a function
 * that returns an item gives on failure. */
typedef uint64_t cleave_item;

/* The items that every scene has. The world takes the background's settings, and is a shader. */
enum { CLEAVE_INTEGRATOR = 1, CLEAVE_FILM = 2, CLEAVE_CAMERA = 3, CLEAVE_WORLD = 4 };

/* An empty scene with a black world. The camera looks along its +Z, with +Y up. */
CLEAVE_API cleave_scene *cleave_scene_create(cleave_error *error);

/* The first "shader", "geometry", "object" or "light" of that name. */
CLEAVE_API cleave_item cleave_find(const cleave_scene *scene, const char *kind, const char *name,
                                   cleave_error *error);
/* Lists what cleave_find can find. It is "" for an item without a name, and NULL after the last or
 * for another kind. The text lives until the scene is next changed. */
CLEAVE_API const char *cleave_name_at(const cleave_scene *scene, const char *kind, size_t index);
CLEAVE_API cleave_item cleave_find_node(const cleave_scene *scene, cleave_item shader,
                                        const char *name, cleave_error *error);

/* Changes a setting or a node's socket. A transform, such as the camera's "matrix" or the "tfm" of
 * an object or a light, is twelve numbers: three rows, each ending with its translation. */
CLEAVE_API bool cleave_set(cleave_scene *scene, cleave_item item, const char *name,
                           const char *text, cleave_error *error);
CLEAVE_API bool cleave_set_floats(cleave_scene *scene, cleave_item item, const char *name,
                                  const float *numbers, size_t count, cleave_error *error);

/* Reads a number, colour, vector or transform; `count` must be its size. */
CLEAVE_API bool cleave_get_floats(const cleave_scene *scene, cleave_item item, const char *name,
                                  float *numbers, size_t count, cleave_error *error);

/* `name` may be NULL. */
CLEAVE_API cleave_item cleave_add_shader(cleave_scene *scene, const char *name,
                                         cleave_error *error);
CLEAVE_API cleave_item cleave_add_node(cleave_scene *scene, cleave_item shader, const char *type,
                                       cleave_error *error);

/* Links two nodes of one shader, replacing any link into that input. The shader itself stands for
 * its output node, with the inputs "surface", "volume" and "displacement". */
CLEAVE_API bool cleave_connect(cleave_scene *scene, cleave_item from, const char *output,
                               cleave_item to, const char *input, cleave_error *error);
CLEAVE_API bool cleave_disconnect(cleave_scene *scene, cleave_item node, const char *input,
                                  cleave_error *error);

/* Elements of floats or of uint32_t, `stride` bytes apart; 0 means tightly packed. */
typedef struct cleave_array {
    const void *data;
    size_t stride;
} cleave_array;

typedef enum cleave_shape {
    CLEAVE_SHAPE_MESH = 0,
    CLEAVE_SHAPE_CURVES = 1,
    CLEAVE_SHAPE_RIBBONS = 2, /* Curves that are flat and face the ray. */
    CLEAVE_SHAPE_POINTS = 3,
    CLEAVE_SHAPE_LINEAR_CURVES = 4 /* Round, and straight from each vertex to the next. */
} cleave_shape;

typedef enum cleave_subdivision {
    CLEAVE_SUBDIVISION_NONE = 0,
    CLEAVE_SUBDIVISION_LINEAR = 1,
    CLEAVE_SUBDIVISION_CATMULL_CLARK = 2
} cleave_subdivision;

/* Where Catmull-Clark keeps UV maps linear: OpenSubdiv's face-varying rules. */
typedef enum cleave_uv_smoothing {
    CLEAVE_UV_LINEAR_BOUNDARIES = 0,
    CLEAVE_UV_LINEAR_NONE = 1,
    CLEAVE_UV_LINEAR_CORNERS_ONLY = 2,
    CLEAVE_UV_LINEAR_CORNERS_PLUS1 = 3,
    CLEAVE_UV_LINEAR_CORNERS_PLUS2 = 4,
    CLEAVE_UV_LINEAR_ALL = 5
} cleave_uv_smoothing;

/* A face is a polygon or a curve; a point is its own face. */
typedef struct cleave_geometry {
    size_t size;
    cleave_shape shape;
    size_t vertex_count;
    cleave_array positions; /* Three floats each. */
    cleave_array radii;     /* One float each, for curves and points. */
    size_t face_count;
    cleave_array face_sizes; /* Vertices in each face. Without it, a mesh is of triangles. */
    cleave_array corners;    /* A mesh's vertex indices, polygon after polygon. */
    size_t shader_count;     /* With none, it gets a default Principled BSDF. */
    const cleave_item *shaders;
    cleave_array face_shaders; /* Optional: for each face, an index into `shaders`. */
    bool smooth;
    cleave_array face_smooth; /* Optional: one byte a polygon, which overrules `smooth`. */
    size_t motion_steps;      /* 0, or how many copies of the positions span the shutter. */
    cleave_array motion;
    cleave_subdivision subdivision;
    float dicing_rate; /* Pixels an edge, after subdivision; 0 means 1. */
    /* For Catmull-Clark. A sharpness counts the levels that leave a feature sharp; 10 is all. */
    size_t crease_count;
    cleave_array crease_edges;     /* Two vertex indices each. */
    cleave_array crease_sharpness; /* One float each. */
    cleave_array vertex_sharpness; /* Optional: one float a vertex. */
    cleave_uv_smoothing uv_smoothing;
    bool rounds_corners; /* Those of open borders, which otherwise stay where they are. */
    float dicing_length; /* Above 0 it replaces the rate: an edge's length in the mesh's space. */
} cleave_geometry;

/* Geometry is seen only where objects place it. */
CLEAVE_API cleave_item cleave_add_geometry(cleave_scene *scene, const cleave_geometry *geometry,
                                           cleave_error *error);

/* Its objects stay, and its attributes go. */
CLEAVE_API bool cleave_replace_geometry(cleave_scene *scene, cleave_item item,
                                        const cleave_geometry *geometry, cleave_error *error);

typedef enum cleave_domain {
    CLEAVE_PER_OBJECT = 0,
    CLEAVE_PER_FACE = 1,
    CLEAVE_PER_VERTEX = 2,
    CLEAVE_PER_CORNER = 3
} cleave_domain;

/* Gives a geometry, or an object (CLEAVE_PER_OBJECT only), 1 to 4 floats for each element. "N" is
 * the shading normal, "UV" the default map and "generated" the generated coordinates. */
CLEAVE_API bool cleave_set_attribute(cleave_scene *scene, cleave_item item, const char *name,
                                     cleave_domain domain, int components, cleave_array values,
                                     cleave_error *error);

/* Many objects may share a geometry. `transform` is twelve floats, or NULL for the identity. */
CLEAVE_API cleave_item cleave_add_object(cleave_scene *scene, cleave_item geometry,
                                         const float *transform, cleave_error *error);

/* `type` is "point", "spot", "area" or "sun". It shines along its -Z. */
CLEAVE_API cleave_item cleave_add_light(cleave_scene *scene, const char *type,
                                        const float *transform, cleave_error *error);

/* Gives an object another geometry, a light another shader, or a geometry one shader for all. */
CLEAVE_API bool cleave_assign(cleave_scene *scene, cleave_item item, cleave_item part,
                              cleave_error *error);

/* Takes an object or a light out of the picture. */
CLEAVE_API bool cleave_remove(cleave_scene *scene, cleave_item item, cleave_error *error);

typedef enum cleave_sample_type {
    CLEAVE_SAMPLE_UINT8 = 0,
    CLEAVE_SAMPLE_UINT16 = 1,
    CLEAVE_SAMPLE_FLOAT = 2
} cleave_sample_type;

/* Either the bytes of a picture file, or pixels with straight alpha and rows from the top. */
typedef struct cleave_texture {
    size_t size;
    const void *encoded;
    size_t encoded_size;
    const void *pixels;
    size_t row_stride; /* In bytes; 0 means tightly packed. */
    uint32_t width, height;
    int channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA. */
    cleave_sample_type type;
} cleave_texture;

/* Adds or replaces the picture that image nodes get when their "filename" is `name`. */
CLEAVE_API bool cleave_set_texture(cleave_scene *scene, const char *name,
                                   const cleave_texture *texture, cleave_error *error);

#ifdef __cplusplus
}
#endif

#endif

/* The scene as the user described it: plain data, with nothing derived from it. */
#ifndef CLEAVE_SCENE_SCENE_H
#define CLEAVE_SCENE_SCENE_H

#include "base/image.h"
#include "base/name_map.h"
#include "scene/geometry.h"
#include "scene/graph.h"
#include "scene/settings.h"

/* Every scene starts with these shaders. */
enum {
    SHADER_DEFAULT_SURFACE,    /* A default Principled BSDF. */
    SHADER_DEFAULT_LIGHT,      /* White emission of strength one. */
    SHADER_DEFAULT_BACKGROUND, /* The world; empty at first. */
    BUILT_IN_SHADERS
};

typedef struct Shader {
    SHADER_FIELDS(DECLARE_FIELD)
    ShaderGraph graph;
    char *id; /* What its file calls it; may be NULL. */
} Shader;

typedef struct Light {
    LIGHT_FIELDS(DECLARE_FIELD)
    uint32_t shader;
} Light;

typedef struct Object {
    OBJECT_FIELDS(DECLARE_FIELD)
    int32_t geometry;          /* Negative: the object is empty. Objects may share one. */
    AttributeArray attributes; /* Constant ones, which shaders see where the geometry has none. */
} Object;

/* An image that is not a file of its own. An image node's `filename` is first looked for here.
 * Either `encoded` holds the bytes of a file, or `pixels` is filled. */
typedef struct EmbeddedImage {
    char *name;
    ByteArray encoded;
    Image pixels;
} EmbeddedImage;

/* What an edit can change. */
typedef enum ScenePart {
    PART_INTEGRATOR,
    PART_FILM,
    PART_CAMERA,
    PART_BACKGROUND,
    PART_SHADERS,
    PART_GEOMETRIES,
    PART_OBJECTS,
    PART_LIGHTS,
    PART_IMAGES,
    SCENE_PARTS
} ScenePart;

typedef enum SceneList {
    LIST_SHADERS,
    LIST_GEOMETRIES,
    LIST_OBJECTS,
    LIST_LIGHTS,
    LIST_IMAGES,
    SCENE_LISTS
} SceneList;

/* How long each list was at some place in the scene's file. */
typedef struct ListCounts {
    uint32_t counts[SCENE_LISTS];
} ListCounts;

/* What a reader leaves behind to pose the scene at another time. The scene owns it. */
typedef struct Animator {
    bool (*pose)(struct Animator *animator, float seconds, Error *error);
    void (*destroy)(struct Animator *animator);
} Animator;

typedef struct cleave_scene {
    Integrator integrator;
    FilmSettings film;
    Camera camera;
    Background background;
    ARRAY(Shader) shaders;
    ARRAY(Geometry) geometries;
    ARRAY(Object) objects;
    ARRAY(Light) lights;
    ARRAY(EmbeddedImage) images;
    /* Before each element in the root of an XML file, and after the last: what an update keeps. */
    ARRAY(ListCounts) element_starts;
    NameMap sources;          /* The paths of the files that it was read from. */
    float frame, seconds;     /* What the Scene Time node gives. */
    Animator *animator;       /* NULL when the file animates nothing. */
    bool camera_is_automatic; /* Then the animator leaves it alone. */
    bool is_converted;        /* From a model or a Blender file, by this release. */
    /* Each edit through the public API counts here, so that a session can see what changed. */
    uint64_t revisions[SCENE_PARTS];
    uint64_t serial; /* No two scenes of a process share one, though they may an address. */
} Scene;

extern const FieldTable shader_fields, light_fields, object_fields;

Scene *scene_create(Error *error);
void scene_destroy(Scene *scene);

/* Each appends an item with its defaults. The pointer lasts until the next of its kind is added. */
Shader *scene_add_shader(Scene *scene, Error *error);
Geometry *scene_add_geometry(Scene *scene, GeometryKind kind, Error *error);
Object *scene_add_object(Scene *scene, Error *error);
Light *scene_add_light(Scene *scene, Error *error);
Light *scene_copy_light(Scene *scene, size_t original, Error *error);
EmbeddedImage *scene_add_image(Scene *scene, const char *name, Error *error);

/* Appends a copy of an object, which shares its geometry. */
Object *scene_copy_object(Scene *scene, size_t original, Error *error);

/* Counts every instance, before subdivision. */
uint64_t scene_triangle_count(const Scene *scene);

/* The box around the vertices of every instance, in world space; empty when there are none. */
Bounds scene_bounds(const Scene *scene);

#endif

/* The state of turning a glTF document into a scene. It outlives the load if the file animates. */
#ifndef CLEAVE_FORMATS_GLTF_READER_H
#define CLEAVE_FORMATS_GLTF_READER_H

#include "formats/builder.h"
#include "formats/gltf/document.h"
#include "formats/model.h"

enum { MAX_UV_SETS = 8 };

typedef struct Pose {
    float translation[3];
    float rotation[4]; /* A quaternion: x, y, z, w. */
    float scale[3];
} Pose;

#define REST_POSE ((Pose){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

/* Things that follow one another in an array of the scene. */
typedef struct Run {
    size_t first, count;
} Run;

typedef struct GltfNode {
    const json_t *json;
    size_t parent; /* NO_INDEX for a root. */
    Pose pose;
    bool has_matrix; /* Then `matrix` stands for `pose`. */
    Transform matrix;
    Transform world;
    FloatArray weights;      /* Of its mesh's morph targets. */
    unsigned animated_paths; /* A bit for each of its properties that an animation drives. */
    bool is_shown;
    bool is_deformed; /* Its geometries are its own, since a skin or weights bend them. */
    bool is_skinned;
    ARRAY(Transform) instances;
    Run geometries;
    size_t first_object; /* For each instance, one for each geometry. */
    size_t light;        /* In the scene, or NO_INDEX. */
} GltfNode;

/* Where a geometry's vertices come from. */
typedef struct Source {
    const json_t *primitive;
    Run vertices; /* Of its accessors: those that its indices span. */
    bool is_shell;
} Source;

typedef struct Reader {
    Animator animator; /* First, so that it points at the reader. */
    Document document;
    Scene *scene;
    ARRAY(GltfNode) nodes;
    UintArray order;       /* Of the nodes, parents first. */
    ARRAY(Source) sources; /* One a geometry. */
    ARRAY(Run) meshes;     /* The geometries of each rigid mesh, once it is used. */
    /* Two a material and two for none, without and with vertex colours. Zero until it is built. */
    UintArray shaders;
    ARRAY(char *) images; /* The file name of each, once it is used. */
    size_t camera_node;   /* NO_INDEX when none is used. */
    UintArray animations; /* Those that play. */
} Reader;

/* nodes.c */
void nodes_read(Reader *reader);
Transform pose_transform(const Pose *pose);

/* objects.c */

/* Makes the objects, and the geometries and shaders that they need. */
void objects_add(Reader *reader);
/* Moves the nodes, and what they carry, to their poses. */
void objects_place(Reader *reader);

/* mesh.c. Adds a geometry for each primitive that has triangles; vertices_read completes it. */
Run mesh_add_geometries(Reader *reader, const json_t *mesh);
/* A closed one-sided mesh that faces inwards, such as a sky dome or a cartoon's outline, is not
 * meant to keep light out. This stops those from casting shadows. */
void meshes_open_shells(Reader *reader);

/* vertices.c. `deformer` is the node whose weights and skin apply, or NULL. */
void vertices_read(Reader *reader, size_t geometry, const GltfNode *deformer);
/* The name of the attribute for a set of texture coordinates. */
const char *uv_set_name(size_t set);

/* material.c */
uint32_t material_shader(Reader *reader, const json_t *primitive);

/* texture.c */
typedef struct Texel {
    Operand color, alpha;
} Texel;

/* The lookup that the member `key` describes; white if it is absent. */
Texel texture_lookup(Reader *reader, Builder *builder, const json_t *owner, const char *key,
                     bool is_color);
size_t texture_uv_set(Document *document, const json_t *texture_info);

/* camera.c and light.c */
void camera_choose(Reader *reader, Model *model);
void lights_add(Reader *reader);
/* Call once the scene is placed. */
void lights_expose(Reader *reader);

/* animation.c */
void animations_choose(Reader *reader);
void animations_apply(Reader *reader, float seconds);

#endif

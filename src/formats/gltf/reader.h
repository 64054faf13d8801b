/* The state of turning a glTF document into a scene. It outlives the load if the file animates. */
#ifndef CLEAVE_FORMATS_GLTF_READER_H
#define CLEAVE_FORMATS_GLTF_READER_H

#include "formats/gltf/document.h"
#include "formats/graph_builder.h"
#include "formats/model.h"

enum { MAX_UV_SETS = 8 };

typedef struct NodePose {
    float translation[3];
    float rotation[4]; /* A quaternion: x, y, z, w. */
    float scale[3];
} NodePose;

#define REST_POSE ((NodePose){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

/* Things that follow one another in an array of the scene. */
typedef struct IndexRange {
    size_t first, count;
} IndexRange;

typedef struct GltfNode {
    const json_t *json;
    size_t parent; /* NO_INDEX for a root. */
    NodePose pose;
    bool has_matrix; /* Then `matrix` stands for `pose`. */
    Transform matrix;
    Transform world;
    FloatArray weights;      /* Of its mesh's morph targets. */
    unsigned animated_paths; /* A bit for each of its properties that an animation drives. */
    bool is_shown;
    bool is_deformed; /* Its geometries are its own, since a skin or weights bend them. */
    bool is_skinned;
    ARRAY(Transform) instances;
    IndexRange geometries;
    size_t first_object; /* For each instance, one for each geometry. */
    size_t light;        /* In the scene, or NO_INDEX. */
} GltfNode;

/* Where a geometry's vertices come from. */
typedef struct GeometrySource {
    const json_t *primitive;
    IndexRange vertices; /* Of its accessors: those that its indices span. */
    bool is_shell;
} GeometrySource;

typedef struct GltfReader {
    Animator animator; /* First, so that it points at the reader. */
    GltfDocument document;
    Scene *scene;
    ARRAY(GltfNode) nodes;
    UintArray order;               /* Of the nodes, parents first. */
    ARRAY(GeometrySource) sources; /* One a geometry. */
    ARRAY(IndexRange) meshes;      /* The geometries of each rigid mesh, once it is used. */
    /* Two a material and two for none, without and with vertex colours. Zero until it is built. */
    UintArray shaders;
    ARRAY(char *) images; /* The file name of each, once it is used. */
    size_t camera_node;   /* NO_INDEX when none is used. */
    UintArray animations; /* Those that play. */
} GltfReader;

/* nodes.c */
void nodes_read(GltfReader *reader);

/* objects.c */

/* Makes the objects, and the geometries and shaders that they need. */
void objects_add(GltfReader *reader);
/* Moves the nodes, and what they carry, to their poses. */
void objects_place(GltfReader *reader);

/* mesh.c. Adds a geometry for each primitive that has triangles; vertices_read completes it. */
IndexRange mesh_add_geometries(GltfReader *reader, const json_t *mesh);
/* A closed one-sided mesh that faces inwards, such as a sky dome or a cartoon's outline, is not
 * meant to keep light out. This stops those from casting shadows. */
void meshes_open_shells(GltfReader *reader);

/* vertices.c. `deformer` is the node whose weights and skin apply, or NULL. */
void vertices_read(GltfReader *reader, size_t geometry, const GltfNode *deformer);

/* material.c */
uint32_t material_shader(GltfReader *reader, const json_t *primitive);

/* texture.c */
typedef struct TextureOutputs {
    GraphInput color, alpha;
} TextureOutputs;

/* The lookup that the member `key` describes; white if it is absent. */
TextureOutputs texture_lookup(GltfReader *reader, GraphBuilder *builder, const json_t *owner,
                              const char *key, bool is_color);
size_t texture_uv_set(GltfDocument *document, const json_t *texture_info);
/* The name of the attribute for a set of texture coordinates. */
const char *uv_set_name(size_t set);

/* camera.c and light.c */
void camera_choose(GltfReader *reader, Model *model);
void lights_add(GltfReader *reader);
/* Call once the scene is placed. */
void lights_expose(GltfReader *reader);

/* animation.c */
void animations_choose(GltfReader *reader);
void animations_apply(GltfReader *reader, float seconds);

#endif

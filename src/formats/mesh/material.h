/* A material of OBJ or FBX, as Blender's importers make it: a Principled BSDF whose inputs are
 * numbers or pictures. */
#ifndef CLEAVE_FORMATS_MESH_MATERIAL_H
#define CLEAVE_FORMATS_MESH_MATERIAL_H

#include "scene/scene.h"

typedef enum MaterialInput {
    MATERIAL_COLOR,
    MATERIAL_METALLIC,
    MATERIAL_ROUGHNESS,
    MATERIAL_IOR,
    MATERIAL_ALPHA,
    MATERIAL_EMISSION,
    MATERIAL_EMISSION_STRENGTH,
    MATERIAL_SPECULAR,
    MATERIAL_SHEEN,
    MATERIAL_COAT,
    MATERIAL_COAT_ROUGHNESS,
    MATERIAL_ANISOTROPY,
    MATERIAL_ANISOTROPY_ROTATION,
    MATERIAL_TRANSMISSION,
    MATERIAL_NORMAL, /* The picture is a normal map, and the value its strength. */
    MATERIAL_INPUTS
} MaterialInput;

typedef struct MaterialPicture {
    char *path; /* NULL when there is none. */
    Vec3 offset, scale;
    const char *output; /* "color" or "alpha". */
    bool is_data;       /* Else it has the colour space of its kind of file. */
} MaterialPicture;

typedef struct ModelMaterial {
    Vec3 values[MATERIAL_INPUTS]; /* A number is its x. */
    MaterialPicture pictures[MATERIAL_INPUTS];
    bool shows_vertex_colors;
    bool color_has_alpha; /* The alpha of the colour's picture multiplies the material's. */
} ModelMaterial;

/* The Principled BSDF's defaults. */
ModelMaterial material_default(void);

/* For a mesh that has no material: its vertex colours, or a grey that shows its shape. */
ModelMaterial material_bare(bool has_vertex_colors);

/* Adds a shader, as the scene's last. */
bool material_build(const ModelMaterial *material, const char *name, Scene *scene, Error *error);
void material_release(ModelMaterial *material);

/* As path_resolve, but a file that is not where another machine had it is looked for beside
 * `referrer`. */
char *material_find_file(const char *referrer, const char *name, Error *error);

#endif

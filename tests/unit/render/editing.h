/* A small scene with a little of everything, and edits of every kind to make to it. */
#ifndef CLEAVE_TESTS_RENDER_EDITING_H
#define CLEAVE_TESTS_RENDER_EDITING_H

#include <cleave/cleave.h>

enum { EDITED_MESHES = 5, EDITED_SHADERS = 4, MOST_EDITED_OBJECTS = 12 };

typedef struct EditedShader {
    cleave_item shader, bsdf, image, attribute, displacement;
} EditedShader;

typedef struct Editing {
    cleave_scene *scene;
    uint64_t random;
    EditedShader shaders[EDITED_SHADERS];
    cleave_item meshes[EDITED_MESHES], strand, strand_object;
    cleave_item objects[MOST_EDITED_OBJECTS];
    size_t object_count;
    cleave_item light, sky, sky_image;
    cleave_render_options options;
} Editing;

/* clang-format off */
#define EDITS(X)                                                                            \
    X(color) X(alpha) X(emission) X(light) X(world) X(settings) X(camera) X(size) X(passes) \
    X(move) X(visibility) X(add) X(remove) X(assign) X(replace) X(attribute) X(link)        \
    X(texture) X(file) X(displacement) X(time) X(strand) X(blur)
/* clang-format on */
#define DECLARE_EDIT(name) void edit_##name(Editing *editing);
EDITS(DECLARE_EDIT)

/* It has one object for each mesh, and two pictures. Destroy its `scene`. */
Editing editing_begin(uint64_t seed);

/* Gives the edit's name. */
const char *edit_at_random(Editing *editing);

#endif

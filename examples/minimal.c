/* Builds a gold octahedron from arrays, and renders it to octahedron.png. */
#include <cleave/cleave.h>

#include <stdio.h>

static const float points[] = {1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1};
static const uint32_t corners[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4,
                                   1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5};

static bool build(cleave_scene *scene, cleave_error *error)
{
    const cleave_item gold = cleave_add_shader(scene, "gold", error);
    const cleave_item bsdf = gold ? cleave_add_node(scene, gold, "glossy_bsdf", error) : 0;
    const cleave_geometry mesh = {.size = sizeof mesh,
                                  .vertex_count = 6,
                                  .positions = {.data = points},
                                  .face_count = 8,
                                  .corners = {.data = corners},
                                  .shader_count = 1,
                                  .shaders = &gold};
    const cleave_item shape = bsdf ? cleave_add_geometry(scene, &mesh, error) : 0;
    return shape && cleave_add_object(scene, shape, NULL, error) &&
           cleave_set(scene, bsdf, "color", "1 0.7 0.3", error) &&
           cleave_connect(scene, bsdf, "BSDF", gold, "surface", error) &&
           cleave_scene_set_viewpoint(scene, NULL, error) &&
           cleave_scene_set_environment(scene, NULL, error);
}

int main(void)
{
    cleave_error error;
    const cleave_render_options options = {
        .size = sizeof options, .width = 320, .height = 240, .samples = 16};
    cleave_scene *scene = cleave_scene_create(&error);
    cleave_session *session =
        scene && build(scene, &error) ? cleave_session_create(NULL, &error) : NULL;
    bool ok = session && cleave_session_start(session, scene, &options, &error) &&
              cleave_session_finish(session, &error);
    cleave_picture *picture = ok ? cleave_session_picture(session, &error) : NULL;
    ok = picture && cleave_picture_write(picture, "octahedron.png", NULL, &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    cleave_picture_destroy(picture);
    cleave_session_destroy(session);
    cleave_scene_destroy(scene);
    return !ok;
}

/* Shadow caustics and spherical stereo through the public API. */
#include <cleave/cleave.h>

#include "device/opencl/variant.h"
#include "kernel/data/instructions.h"
#include "support/compiling.h"
#include "support/test.h"

static Error error;

/* The camera looks along +Z at a dark wall. Behind it lie water and a slanting sun. */
typedef struct Pool {
    cleave_scene *scene;
    cleave_item wall, water, sun;
    cleave_item paint, diffuse;
} Pool;

static void set(cleave_scene *scene, cleave_item item, const char *name, const char *value)
{
    assert_ok(cleave_set(scene, item, name, value, &error), &error);
}

static cleave_item add_sheet(cleave_scene *scene, cleave_item shader, float z)
{
    static const uint32_t corners[] = {0, 1, 2};
    const float positions[] = {-90, -90, z, 0, 90, z, 90, -90, z};
    const cleave_geometry sheet = {.size = sizeof sheet,
                                   .vertex_count = 3,
                                   .positions = {positions, 0},
                                   .face_count = 1,
                                   .corners = {corners, 0},
                                   .smooth = true,
                                   .shader_count = 1,
                                   .shaders = &shader};
    const cleave_item mesh = cleave_add_geometry(scene, &sheet, &error);
    const cleave_item object = mesh ? cleave_add_object(scene, mesh, NULL, &error) : 0;
    assert_ok(object, &error);
    return object;
}

static cleave_item add_closure(cleave_scene *scene, cleave_item shader, const char *type)
{
    const cleave_item node = cleave_add_node(scene, shader, type, &error);
    assert_ok(node && cleave_connect(scene, node, "bsdf", shader, "surface", &error), &error);
    return node;
}

static Pool build_pool(void)
{
    static const float slanting[12] = {1, 0, 0, 0, 0, -0.8f, -0.6f, 0, 0, 0.6f, -0.8f, 0};
    Pool pool = {.scene = cleave_scene_create(&error)};
    cleave_scene *scene = pool.scene;
    const cleave_item clear = cleave_add_shader(scene, "clear", &error);
    const cleave_item refraction = add_closure(scene, clear, "refraction_bsdf");
    pool.paint = cleave_add_shader(scene, "paint", &error);
    pool.diffuse = add_closure(scene, pool.paint, "diffuse_bsdf");
    pool.wall = add_sheet(scene, pool.paint, 1);
    pool.water = add_sheet(scene, clear, -2);
    pool.sun = cleave_add_light(scene, "sun", slanting, &error);
    set(scene, refraction, "color", "1 1 1");
    set(scene, refraction, "IOR", "1.25");
    set(scene, pool.diffuse, "color", "0.01 0.01 0.01");
    set(scene, pool.sun, "strength", "100 100 100");
    set(scene, pool.sun, "angle", "0");
    set(scene, pool.sun, "use_caustics", "true");
    set(scene, pool.water, "is_caustics_caster", "true");
    set(scene, pool.wall, "is_caustics_receiver", "true");
    set(scene, CLEAVE_INTEGRATOR, "filter_glossy", "0");
    set(scene, CLEAVE_CAMERA, "fov", "0.001");
    return pool;
}

static cleave_session *open_session(void)
{
    const cleave_session_options options = {.size = sizeof options, .devices = "cpu", .threads = 1};
    return cleave_session_create(&options, &error);
}

/* The second channel of a pass, in a picture of one pixel. */
static float measure(cleave_session *session, cleave_scene *scene, const char *pass)
{
    const cleave_render_options options = {
        .size = sizeof options, .width = 1, .height = 1, .samples = 4, .passes = "position"};
    assert_ok(cleave_session_start(session, scene, &options, &error) &&
                  cleave_session_finish(session, &error),
              &error);
    cleave_picture *picture = cleave_session_picture(session, &error);
    const float value = cleave_picture_find_pass(picture, pass)->values[1];
    cleave_picture_destroy(picture);
    return value;
}

TEST(a_session_follows_each_switch_of_a_caustic)
{
    const Pool pool = build_pool();
    const cleave_item items[] = {pool.sun, pool.water, pool.wall};
    const char *const switches[] = {"use_caustics", "is_caustics_caster", "is_caustics_receiver"};
    const float lit = 0.8f / (PI * 1.25f * 1.25f);
    cleave_session *session = open_session();
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        assert_near(measure(session, pool.scene, "combined"), lit, 0.01f * lit);
        set(pool.scene, items[i], switches[i], "false");
        assert_true(measure(session, pool.scene, "combined") == 0);
        set(pool.scene, items[i], switches[i], "true");
    }
    cleave_session_destroy(session);
    cleave_scene_destroy(pool.scene);
}

TEST(a_session_renders_one_eye_after_the_other)
{
    const Pool pool = build_pool();
    static const float level[12] = {0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0};
    cleave_session *session = open_session();
    /* The camera looks along +X, and so at the wall once that is turned alike. */
    assert_ok(cleave_set_floats(pool.scene, CLEAVE_CAMERA, "matrix", level, 12, &error) &&
                  cleave_set_floats(pool.scene, pool.wall, "tfm", level, 12, &error),
              &error);
    set(pool.scene, CLEAVE_CAMERA, "interocular_distance", "0.5");
    set(pool.scene, CLEAVE_CAMERA, "convergence_distance", "2");
    set(pool.scene, CLEAVE_CAMERA, "stereo_eye", "left");
    assert_near(measure(session, pool.scene, "position"), 0.125f, 1e-3f);
    set(pool.scene, CLEAVE_CAMERA, "stereo_eye", "right");
    assert_near(measure(session, pool.scene, "position"), -0.125f, 1e-3f);
    cleave_session_destroy(session);
    cleave_scene_destroy(pool.scene);
}

TEST(the_caustics_program_holds_only_the_casters_nodes)
{
    const Pool pool = build_pool();
    const cleave_item cells = cleave_add_node(pool.scene, pool.paint, "voronoi_texture", &error);
    const cleave_item coated = add_closure(pool.scene, pool.paint, "principled_bsdf");
    assert_ok(cleave_connect(pool.scene, cells, "color", coated, "base_color", &error), &error);
    set(pool.scene, coated, "coat_weight", "1");
    for (int wall_casts = 0; wall_casts < 2; wall_casts++) {
        set(pool.scene, pool.wall, "is_caustics_caster", wall_casts ? "true" : "false");
        CompiledScene compiled = {0};
        compile_again(pool.scene, (CompileOptions){.width = 1, .height = 1, .threads = 1},
                      &compiled);
        const ProgramNeeds needs =
            variant_program_needs(&(Variant){.needs = compiled.needs}, "caustics");
        assert_true(op_set_has(&needs.surface, OP_REFRACTION_BSDF));
        assert_int_equal(op_set_has(&needs.surface, OP_VORONOI_TEXTURE), wall_casts);
        assert_int_equal((needs.features & FEATURE_COAT) != 0, wall_casts);
        compiled_release(&compiled);
    }
    cleave_scene_destroy(pool.scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_follows_each_switch_of_a_caustic),
        cmocka_unit_test(a_session_renders_one_eye_after_the_other),
        cmocka_unit_test(the_caustics_program_holds_only_the_casters_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

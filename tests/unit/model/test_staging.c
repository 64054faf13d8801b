/* Cameras and lights: a glTF file's own, and those that are added. */
#include "model/loading.h"

#define CAMERAS                                                                            \
    TRIANGLE                                                                               \
    "'cameras':[{'type':'perspective','perspective':{'yfov':1,'aspectRatio':0.5,"          \
    "'znear':0.1}},{'name':'top','type':'orthographic','orthographic':{'xmag':4,'ymag':2," \
    "'znear':0,'zfar':9}}],'nodes':[{'mesh':0},{'camera':1},"                              \
    "{'camera':0,'translation':[0,0,3],'scale':[2,2,2]}]"

#define LIGHT(members)                                                          \
    TRIANGLE                                                                    \
    "'extensions':{'KHR_lights_punctual':{'lights':[{" members "}]}},'nodes':[" \
    "{'mesh':0},{'translation':[0.5,0.5,2],'extensions':{'KHR_lights_punctual':{'light':0}}}]"

static bool has_world(const Scene *scene)
{
    return scene->shaders.items[SHADER_DEFAULT_BACKGROUND].graph.nodes.count > 1;
}

TEST(a_camera_is_chosen_and_keeps_its_height)
{
    const char *path = gltf_file(CAMERAS, NO_VALUES);
    Scene *scene = load_model(path);
    assert_int_equal(2 * scene->camera.width, scene->camera.height);
    assert_near(tanf(scene->camera.fov / 2), tan(0.5) / 2, 1e-6);
    assert_vector(transform_point(&scene->camera.matrix, (Vec3){1, 2, 3}), 1, 0, 2);
    scene_destroy(scene);

    Error error;
    cleave_load_options options = {sizeof options, .camera = "top", .width = 30, .height = 10};
    scene = cleave_scene_load(path, &options, &error);
    assert_ok(scene, &error);
    assert_int_equal(scene->camera.camera_type, CAMERA_ORTHOGRAPHIC);
    assert_near(scene->camera.viewplane_right, 6, 1e-6);
    scene_destroy(scene);
    options.camera = "side";
    assert_null(cleave_scene_load(path, &options, &error));
    assert_contains(error.message, "no camera \"side\"; the file has 0 \"\", 1 \"top\"");
}

static void check_strength(const char *members, float strength)
{
    Scene *scene = load_model(gltf_file(members, NO_VALUES));
    assert_near(scene->lights.items[0].strength.x, strength, 1e-4 * strength);
    assert_false(has_world(scene));
    scene_destroy(scene);
}

TEST(lights_keep_their_units_unless_that_would_blind)
{
    check_strength(LIGHT("'type':'point','intensity':6,'color':[0.5,1,1]"), 12 * PI);
    check_strength(LIGHT("'type':'point','intensity':5464"), 32 * PI);
    check_strength(LIGHT("'type':'directional','intensity':2"), 2);
    check_strength(LIGHT("'type':'directional','intensity':100000"), PI);
    Scene *scene = load_model(gltf_file(
        LIGHT("'type':'spot','spot':{'innerConeAngle':0,'outerConeAngle':0.3}"), NO_VALUES));
    const Light *spot = &scene->lights.items[0];
    assert_near(spot->angle, 0.6, 1e-6);
    assert_near(spot->smooth, 1, 1e-4);
    assert_vector(transform_point(&spot->tfm, (Vec3){0, 0, -2}), 0.5f, 0, 0.5f);
    scene_destroy(scene);
}

/* How far the outermost corner of the scene's box lies from the middle; 1 is the picture's edge. */
static float reach(const Scene *scene)
{
    const Camera *camera = &scene->camera;
    const Transform view = transform_inverse(&camera->matrix);
    const Bounds box = scene_bounds(scene);
    const float pixel = tanf(camera->fov / 2) / (float)MIN(camera->width, camera->height);
    float most = 0;
    for (int i = 0; i < 8; i++) {
        const Vec3 seen = transform_point(&view, (Vec3){(i & 1 ? box.low : box.high).x,
                                                        (i & 2 ? box.low : box.high).y,
                                                        (i & 4 ? box.low : box.high).z});
        assert_true(seen.z > camera->nearclip && seen.z < camera->farclip);
        most = fmaxf(most, fmaxf(fabsf(seen.x) / (float)camera->width,
                                 fabsf(seen.y) / (float)camera->height) /
                               (seen.z * pixel));
    }
    return most;
}

TEST(a_bare_model_is_framed_and_lit_at_any_scale)
{
    static const char *const models[] = {TRIANGLE "'nodes':[{'mesh':0,'scale':[1e-4,1e-3,1]}]",
                                         TRIANGLE "'nodes':[{'mesh':0,'scale':[1e6,1e5,1]}]"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        Scene *scene = load_model(gltf_file(models[i], NO_VALUES));
        assert_true(has_world(scene));
        assert_near(reach(scene), 0.9, 0.02);
        cleave_viewpoint view = {sizeof view, .steady = true, .width = 20, .height = 90};
        assert_true(cleave_scene_set_viewpoint(scene, &view, NULL));
        const float distance = scene->camera.focaldistance;
        for (int turn = 1; turn < 6; turn++) {
            view.turn = (float)turn;
            assert_true(cleave_scene_set_viewpoint(scene, &view, NULL));
            assert_near(scene->camera.focaldistance, distance, 0);
            assert_true(reach(scene) < 1);
        }
        view.zoom = NAN;
        assert_false(cleave_scene_set_viewpoint(scene, &view, NULL));
        scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_camera_is_chosen_and_keeps_its_height),
        cmocka_unit_test(lights_keep_their_units_unless_that_would_blind),
        cmocka_unit_test(a_bare_model_is_framed_and_lit_at_any_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

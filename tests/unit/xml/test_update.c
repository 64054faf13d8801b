/* Reading a file over a loaded scene. */
#include <cleave/scene.h>

#include "xml/loading.h"

#define RED "<shader id='red' name='Red'><diffuse_bsdf name='d' color='1 0 0'/></shader>"
#define BLUE "<shader id='red' name='Blue'><diffuse_bsdf name='d' color='0 0 1'/></shader>"
#define LEAF "<library><mesh name='leaf' shaders='red' " TRIANGLE "/></library>"

static Scene *load_garden(void)
{
    return xml_load("<camera width='64' fov='0.5'/>" /* 0 */
                    "<image name='dot' width='1' height='1' type='uint8' pixels='AAAAAA=='/>" RED
                        LEAF                                            /* 1, 2, 3 */
                    "<object name='first' geometry='leaf'/>"            /* 4 */
                    "<object name='second' geometry='leaf'/>"           /* 5 */
                    "<state shader='red'><light name='lamp'/></state>"  /* 6 */
                    "<background><emission name='sky'/></background>"); /* 7 */
}

/* Gives a bit for each part whose revision has changed. */
static unsigned update(Scene *scene, const char *body)
{
    const Scene before = *scene;
    Error error;
    assert_ok(cleave_scene_update(scene, xml_write(body), NULL, &error), &error);
    assert_int_equal(scene->serial, before.serial);
    unsigned parts = 0;
    for (int part = 0; part < SCENE_PARTS; part++) {
        parts |= (unsigned)(scene->revisions[part] != before.revisions[part]) << part;
    }
    return parts;
}

TEST(an_update_marks_only_what_it_changes)
{
    Scene *scene = load_garden();
    const float *positions = scene->geometries.items[0].positions.items;
    assert_int_equal(update(scene, "<keep first='0' count='8'/>"), 0);
    assert_int_equal(scene->camera.width, 64);
    assert_int_equal(scene->shaders.items[SHADER_DEFAULT_BACKGROUND].graph.nodes.count, 2);

    assert_int_equal(update(scene, "<camera fov='1'/><keep first='1' count='7'/>"),
                     1 << PART_CAMERA);
    assert_int_equal(scene->camera.width, 1024);

    assert_int_equal(
        update(scene, "<keep first='0' count='2'/>" BLUE "<keep first='3' count='5'/>"),
        1 << PART_SHADERS);
    assert_string_equal(ARRAY_LAST(&scene->shaders).name, "Blue");

    assert_int_equal(update(scene, "<keep first='0' count='4'/><keep first='5' count='3'/>"),
                     1 << PART_OBJECTS);
    assert_int_equal(scene->objects.count, 1);
    assert_string_equal(scene->objects.items[0].name, "second");

    assert_int_equal(update(scene, "<keep first='0' count='6'/><background/>"),
                     1 << PART_BACKGROUND | 1 << PART_SHADERS);
    assert_int_equal(scene->shaders.items[SHADER_DEFAULT_BACKGROUND].graph.nodes.count, 1);
    assert_ptr_equal(scene->geometries.items[0].positions.items, positions);
    scene_destroy(scene);
}

#define SHIFTING                                                                           \
    "<shader id='new'/><library><points name='dust' P='0 0 0' radius='1'/></library>" BLUE \
    "<keep first='1'/><keep first='3' count='4'/><object geometry='leaf'/>"

static void check_shifted(const Scene *scene)
{
    const uint32_t blue = BUILT_IN_SHADERS + 1;
    assert_string_equal(scene->shaders.items[blue].name, "Blue");
    assert_int_equal(scene->geometries.items[1].shaders.items[0], blue);
    assert_int_equal(scene->lights.items[0].shader, blue);
    assert_int_equal(scene->objects.count, 3);
    for (size_t i = 0; i < scene->objects.count; i++) {
        assert_int_equal(scene->objects.items[i].geometry, 1);
    }
}

TEST(what_is_kept_follows_what_it_uses)
{
    Scene *scene = load_garden();
    update(scene, SHIFTING);
    check_shifted(scene);
    assert_int_equal(update(scene, "<keep first='0' count='9'/>"), 0);
    check_shifted(scene);
    update(scene, "");
    assert_int_equal(scene->objects.count + scene->images.count + scene->lights.count, 0);
    scene_destroy(scene);
}

static void check_untouched(const Scene *scene)
{
    assert_string_equal(ARRAY_LAST(&scene->shaders).name, "Red");
    assert_int_equal(scene->geometries.items[0].shaders.items[0], BUILT_IN_SHADERS);
    assert_string_equal(scene->objects.items[1].name, "second");
    assert_int_equal(scene->camera.width, 64);
}

TEST(a_bad_update_changes_nothing)
{
    static const char *const cases[][2] = {
        {"<keep first='7' count='2'/>", "scene.xml:2: element 8 cannot be kept: the scene has 8"},
        {"<keep first='2' count='3'/><keep first='4'/>", "element 4 is kept twice"},
        {"<camera/><keep first='3' count='2'/>", "uses the shader \"red\", which is gone"},
        {"<keep first='4'/>", "uses the geometry \"leaf\", which is gone"},
        {"<state><keep first='0'/></state>", "directly inside its root"},
        {"<keep first='1'/><image name='dot' data='AAAA'/>", "declared already"},
        {"<shader id='new'/><keep first='0' count='8'/><mesh P='1'/>", "P"},
        {"<keep/>", "first"}};
    Scene *scene = load_garden();
    Error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(cleave_scene_update(scene, xml_write(cases[i][0]), NULL, &error));
        assert_contains(error.message, cases[i][1]);
        check_untouched(scene);
    }
    assert_null(xml_try_path(xml_write("<keep first='0'/>"), false, &error));
    assert_contains(error.message, "only in an update");
    scene_destroy(scene);
}

TEST(running_out_of_memory_changes_nothing)
{
    Scene *scene = load_garden();
    const char *path = xml_write(SHIFTING);
    const int64_t blocks = memory_live_blocks();
    for (int64_t successes = 0;; successes++) {
        Error error;
        memory_fail_after(successes);
        const bool ok = cleave_scene_update(scene, path, NULL, &error);
        memory_fail_after(-1);
        if (ok) {
            break;
        }
        assert_int_equal(error.status, CLEAVE_ERROR_MEMORY);
        assert_int_equal(memory_live_blocks(), blocks);
        check_untouched(scene);
    }
    check_shifted(scene);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_update_marks_only_what_it_changes),
                                       cmocka_unit_test(what_is_kept_follows_what_it_uses),
                                       cmocka_unit_test(a_bad_update_changes_nothing),
                                       cmocka_unit_test(running_out_of_memory_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Files as editors, other systems and older versions of Cycles save them. */
#include "base/file.h"
#include "kernel/data/ray_flags.h"
#include "xml/loading.h"

#include <string.h>

#define DECLARED(encoding) "<?xml version='1.0' encoding='" encoding "'?>\r\n"
#define NAMED(name) "<cycles>\r\n<object name='" name "' color='0.5,0.25,\r\n 1'/>\r\n</cycles>"

static void check_named(const char *path)
{
    Scene *scene = xml_load_path(path);
    assert_string_equal(scene->objects.items[0].name, "caf\xc3\xa9\xe2\x82\xac");
    assert_true(scene->objects.items[0].color.y == 0.25f && scene->objects.items[0].color.z == 1);
    scene_destroy(scene);
}

TEST(byte_encodings)
{
    check_named(scratch_file("BOM.XML", "\xef\xbb\xbf" NAMED("caf\xc3\xa9\xe2\x82\xac")));
    check_named(scratch_file("a.xml", DECLARED("Windows-1252") NAMED("caf\xe9\x80")));
    check_named(scratch_file("a.xml", DECLARED("ISO-8859-15") NAMED("caf\xe9\xa4")));
    check_named(scratch_file("a.xml", DECLARED("utf-16") NAMED("caf\xc3\xa9\xe2\x82\xac")));
}

TEST(utf16_in_either_order_whatever_it_declares)
{
    static const char text[] = "#" DECLARED("UTF-8") NAMED("caf\xe9$");
    for (size_t high = 0; high < 2; high++) {
        uint8_t bytes[2 * (sizeof text - 1)];
        for (size_t i = 0; text[i]; i++) {
            const unsigned unit = text[i] == '#'   ? 0xfeff
                                  : text[i] == '$' ? 0x20ac
                                                   : (uint8_t)text[i];
            bytes[2 * i + high] = (uint8_t)(unit >> 8);
            bytes[2 * i + 1 - high] = (uint8_t)unit;
        }
        assert_true(file_write(scratch_path("wide.xml"), bytes, sizeof bytes, NULL));
        check_named(scratch_path("wide.xml"));
    }
}

TEST(paths_with_backslashes_and_the_wrong_case)
{
    assert_true(folder_create(scratch_path("My P\xc3\xa4rts")));
    scratch_file("My P\xc3\xa4rts/Wood.PNG", "");
    scratch_file("My P\xc3\xa4rts/Part.xml",
                 "<cycles><shader name='s'><image_texture filename='wood.png'/>"
                 "</shader></cycles>");
    Scene *scene = xml_load("<include src='my p\xc3\xa4rts\\PART.XML'/>");
    FileStatus found;
    FileStatus wanted;
    assert_true(file_status(xml_socket(scene, 1, "filename")->text, &found));
    assert_true(file_status(scratch_path("My P\xc3\xa4rts/Wood.PNG"), &wanted));
    assert_true(is_same_file(&found, &wanted));
    scene_destroy(scene);
}

TEST(older_nodes_and_sockets)
{
    Scene *scene = xml_load("<shader name='s'><principled_bsdf name='p' transmission='0.5' "
                            "clearcoat='1' emission='1 0 0' distribution='GGX'/>"
                            "<separate_hsv name='h'/><math type='multiply'/>"
                            "<glossy_bsdf distribution='sharp'/>"
                            "<connect from='h V' to='p Specular'/></shader>");
    assert_true(xml_socket(scene, 1, "transmission_weight")->number == 0.5f);
    assert_true(xml_socket(scene, 1, "coat_weight")->number == 1);
    assert_true(xml_socket(scene, 1, "emission_strength")->number == 1);
    assert_int_equal(xml_socket(scene, 1, "distribution")->integer, 0);
    assert_int_equal(xml_socket(scene, 2, "color_type")->integer, 1);
    assert_int_equal(xml_socket(scene, 3, "math_type")->integer, 2);
    assert_true(xml_socket(scene, 4, "roughness")->number == 0);
    const ShaderNode *node = &ARRAY_LAST(&scene->shaders).graph.nodes.items[1];
    const NodeLink link = node->links[xml_socket(scene, 1, "specular_ior_level") - node->values];
    assert_true(link.node == 2 && link.output == 2);
    scene_destroy(scene);
}

TEST(older_cameras_and_lights)
{
    Scene *scene =
        xml_load("<camera type='orthographic'/><integrator sampling_pattern='sobol_burley'/>"
                 "<light type='point' co='1, 2, 3' size='0.5' use_glossy='false'/>"
                 "<light type='distant' dir='1 0 0'/>"
                 "<light type='area' size='2' sizeu='3' round='true'/>");
    const Light *lights = scene->lights.items;
    assert_int_equal(scene->camera.camera_type, CAMERA_ORTHOGRAPHIC);
    assert_true(lights[0].tfm.m[1][3] == 2 && lights[0].radius == 0.5f);
    assert_int_equal(lights[0].visibility & (RAY_GLOSSY | RAY_DIFFUSE | RAY_CAMERA), RAY_DIFFUSE);
    assert_true(lights[1].light_type == LIGHT_SUN && lights[1].tfm.m[0][2] == -1);
    assert_near(transform_determinant(&lights[1].tfm), 1, 1e-6);
    assert_true(lights[2].sizeu == 6 && lights[2].sizev == 2 && lights[2].ellipse);
    scene_destroy(scene);
}

TEST(slips_warn_once_and_are_errors_when_strict)
{
    static const char *const cases[][2] = {
        {"<film exposur='2'/>\n<film exposur='3'/>", "did you mean \"exposure\"?"},
        {"<state shadr='x'/>", "did you mean \"shader\"?"},
        {"<shader name='s'><diffuse_bsdf colour='1 1 1'/></shader>", "did you mean \"color\"?"},
        {"<mseh><anything a='1'/></mseh>", "<mseh> is ignored; did you mean \"mesh\"?"},
        {"<film show_active_pixels='true'/>", "pixels=\"true\" on <film> is not supported"},
        {"<film><light/></film>", "<light> is ignored"},
        {"<shader name='s'/><shader name='s'/>", "the first shader"},
        {"<transform matrix='1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1'/>", "column by column"},
        {"stray", "text between tags"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        const char *path = xml_write(cases[i][0]);
        Scene *scene = xml_try_path(path, false, &error);
        assert_ok(scene, &error);
        scene_destroy(scene);
        assert_contains(xml_warnings, "scene.xml:2: ");
        assert_contains(xml_warnings, cases[i][1]);
        assert_string_equal(strchr(xml_warnings, '\n'), "\n");
        assert_null(xml_try_path(path, true, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(byte_encodings),
        cmocka_unit_test(utf16_in_either_order_whatever_it_declares),
        cmocka_unit_test(paths_with_backslashes_and_the_wrong_case),
        cmocka_unit_test(older_nodes_and_sockets),
        cmocka_unit_test(older_cameras_and_lights),
        cmocka_unit_test(slips_warn_once_and_are_errors_when_strict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

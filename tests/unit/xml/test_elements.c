/* What each element puts into the scene. */
#include "base/file.h"
#include "xml/loading.h"

#define assert_floats(actual, ...)                              \
    assert_memory_equal(actual, ((const float[]){__VA_ARGS__}), \
                        sizeof((const float[]){__VA_ARGS__}))

TEST(transforms_multiply_in_a_fixed_order_and_nest)
{
    Scene *scene = xml_load("<transform translate='0 0 100'>"
                            "<transform scale='2 2 2' rotate='90 0 0 1' translate='10 0 0' "
                            "matrix='1 0 0 0  0 1 0 0  0 0 1 0  0 5 0 1'><Camera fov='1'/>"
                            "</transform><light/></transform>");
    const Vec3 moved = transform_point(&scene->camera.matrix, (Vec3){1, 0, 0});
    assert_near(vec3_length(vec3_subtract(moved, (Vec3){10, 7, 100})), 0, 1e-5);
    assert_floats(&scene->lights.items[0].tfm, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 100);
    assert_int_equal(scene->lights.items[0].shader, SHADER_DEFAULT_LIGHT);
    scene_destroy(scene);
}

TEST(settings_may_repeat_and_states_end_with_their_element)
{
    Scene *scene =
        xml_load("<camera width='64'/><camera height='32' viewplane.left='-2'/>"
                 "<background transparent='true' volume_step_rate='2'/><shader name='a'/>"
                 "<state shader='a' interpolation='smooth'><mesh " TRIANGLE "/></state>"
                 "<mesh " TRIANGLE " subdivision='catmull-clark'/><time frame='3'/>");
    const Geometry *meshes = scene->geometries.items;
    assert_true(scene->camera.width == 64 && scene->camera.height == 32 && scene->frame == 3);
    assert_true(scene->camera.viewplane_left == -2 && scene->background.transparent);
    assert_true(scene->shaders.items[SHADER_DEFAULT_BACKGROUND].volume_step_rate == 2);
    assert_true(meshes[0].smooth && meshes[0].shaders.items[0] == BUILT_IN_SHADERS);
    assert_true(!meshes[1].smooth && meshes[1].shaders.items[0] == SHADER_DEFAULT_SURFACE);
    assert_int_equal(meshes[1].subdivision, SUBDIVISION_CATMULL_CLARK);
    scene_destroy(scene);
}

TEST(a_declared_object_takes_its_meshes_and_their_transform)
{
    Scene *scene = xml_load("<transform scale='9 9 9'><object name='o' pass_id='4'/></transform>"
                            "<state object='o'><transform translate='1 2 3'><mesh " TRIANGLE "/>"
                            "</transform><mesh " TRIANGLE "/></state>");
    assert_int_equal(scene->objects.count, 2);
    assert_floats(&scene->objects.items[0].tfm, 1, 0, 0, 1, 0, 1, 0, 2, 0, 0, 1, 3);
    for (int i = 0; i < 2; i++) {
        assert_true(scene->objects.items[i].geometry == i && scene->objects.items[i].pass_id == 4);
    }
    scene_destroy(scene);
}

TEST(an_included_mesh_is_shared_unless_it_is_displaced)
{
    scratch_file("part.xml", "<cycles><mesh " TRIANGLE "/></cycles>");
    Scene *scene = xml_load("<include src='part.xml'/><transform translate='0 0 1'>"
                            "<include src='part.xml'/></transform>"
                            "<shader name='d' displacement_method='true'/><state shader='d'>"
                            "<include src='part.xml'/><include src='part.xml'/></state>");
    static const int wanted[] = {0, 0, 1, 2};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        assert_int_equal(scene->objects.items[i].geometry, wanted[i]);
    }
    assert_true(scene->objects.items[1].tfm.m[2][3] == 1);
    scene_destroy(scene);
}

TEST(a_mesh_carries_normals_tangents_materials_and_motion)
{
    Scene *scene = xml_load(
        "<shader id='s' name='Any name'/><mesh " TRIANGLE " corner_N='0 0 1 0 0 1 0 0 1' "
        "tangent='1 0 0 1 0 0 0 1 0' tangent_sign='1 1 -1' shaders='default_surface s' "
        "face_shaders='1' face_smooth='1' motion='0 0 0 1 0 0 0 1 0  0 0 1 1 0 1 0 1 1'>"
        "<attribute name='second' domain='corner' components='2' values='0 1 2 3 4 5'/></mesh>");
    const Geometry *mesh = &scene->geometries.items[0];
    assert_int_equal(attribute_find(&mesh->attributes, "N")->domain, DOMAIN_CORNER);
    assert_floats(attribute_find(&mesh->attributes, "UV.tangent")->values.items + 8, 0, 1, 0, -1);
    assert_floats(attribute_find(&mesh->attributes, "second")->values.items, 0, 1, 2, 3, 4, 5);
    assert_int_equal(mesh->shaders.items[mesh->face_shaders.items[0]], BUILT_IN_SHADERS);
    assert_true(mesh->face_smooth.items[0] && mesh->motion.count == 18);
    scene_destroy(scene);
}

TEST(curves_and_points_come_from_binary_files)
{
    const struct {
        float positions[6];
        uint32_t size;
    } data = {{1, 2, 3, 4, 5, 6}, 2};
    assert_true(file_write(scratch_path("a [1].bin"), &data, sizeof data, NULL));
    assert_true(file_write(scratch_path("radii.bin"), data.positions, 8, NULL));
    Scene *scene = xml_load("<curves P='@a [1].bin[0:24]' nverts='@a [1].bin[24:28]' radius='0.5' "
                            "shape='ribbon'/><points P='@a [1].bin[0:24]' radius='@radii.bin'/>");
    const Geometry *curves = &scene->geometries.items[0];
    assert_floats(curves->positions.items, 1, 2, 3, 4, 5, 6);
    assert_floats(curves->radii.items, 0.5f, 0.5f);
    assert_true(curves->face_sizes.items[0] == 2 && curves->curve_shape == CURVES_RIBBON);
    assert_floats(scene->geometries.items[1].radii.items, 1, 2);
    scene_destroy(scene);
}

TEST(instances_place_a_geometry_from_the_library)
{
    Scene *scene = xml_load(
        "<library><mesh name='leaf' " TRIANGLE "/></library><transform translate='0 0 1'>"
        "<instances geometry='leaf' name='bush' color='1 0 0' random_ids='7 8' uvs='0 0 .5 1' "
        "asset_names='YQBiIGMA' transforms='1 0 0 0 0 1 0 0 0 0 1 0  1 0 0 5 0 1 0 0 0 0 1 0'>"
        "<attribute name='age' values='1 2'/><attribute name='kind' values='3'/></instances>"
        "</transform><object geometry='leaf' dupli_uv='1 2'/>");
    assert_int_equal(scene->objects.count, 3);
    const Object *second = &scene->objects.items[1];
    assert_floats(&second->tfm, 1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 1);
    assert_floats(&second->dupli_uv, 0.5f, 1);
    assert_string_equal(second->name, "bush");
    assert_string_equal(second->asset_name, "b c");
    assert_true(second->random_id == 8 && second->color.x == 1 && second->geometry == 0);
    assert_floats(attribute_find(&second->attributes, "age")->values.items, 2);
    assert_floats(attribute_find(&second->attributes, "kind")->values.items, 3);
    assert_floats(&scene->objects.items[2].dupli_uv, 1, 2);
    scene_destroy(scene);
}

TEST(a_light_with_transforms_is_one_for_each)
{
    Scene *scene =
        xml_load("<transform translate='0 0 1'><light name='bulb' radius='2' random_ids='7 8' "
                 "transforms='1 0 0 0 0 1 0 0 0 0 1 0  1 0 0 5 0 1 0 0 0 0 1 0'/></transform>");
    assert_int_equal(scene->lights.count, 2);
    const Light *second = &scene->lights.items[1];
    assert_floats(&second->tfm, 1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 1);
    assert_string_equal(second->name, "bulb");
    assert_true(second->random_id == 8 && second->radius == 2);
    scene_destroy(scene);
}

TEST(embedded_images_keep_their_names)
{
    Scene *scene = xml_load("<image name='file' data='aGVsbG8='/>"
                            "<image name='dots' width='2' height='1' channels='1' type='uint8' "
                            "pixels='AP8='/><shader name='s'><image_texture filename='dots'/>"
                            "<image_texture filename='other.png'/></shader>");
    assert_int_equal(scene->images.items[0].encoded.count, 5);
    assert_memory_equal(scene->images.items[0].encoded.items, "hello", 5);
    assert_memory_equal(scene->images.items[1].pixels.pixels, "\0\xff", 2);
    assert_string_equal(xml_socket(scene, 1, "filename")->text, "dots");
    assert_string_equal(xml_socket(scene, 2, "filename")->text, scratch_path("other.png"));
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_multiply_in_a_fixed_order_and_nest),
        cmocka_unit_test(settings_may_repeat_and_states_end_with_their_element),
        cmocka_unit_test(a_declared_object_takes_its_meshes_and_their_transform),
        cmocka_unit_test(an_included_mesh_is_shared_unless_it_is_displaced),
        cmocka_unit_test(a_mesh_carries_normals_tangents_materials_and_motion),
        cmocka_unit_test(curves_and_points_come_from_binary_files),
        cmocka_unit_test(instances_place_a_geometry_from_the_library),
        cmocka_unit_test(a_light_with_transforms_is_one_for_each),
        cmocka_unit_test(embedded_images_keep_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

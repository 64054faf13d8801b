/* Building and editing a scene through the public API. */
#include <cleave/edit.h>

#include "scene/scene.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

typedef struct Interleaved {
    float position[3];
    float uv[2];
} Interleaved;

static const Interleaved VERTICES[] = {
    {{0, 0, 0}, {0, 0}}, {{2, 0, 0}, {1, 0}}, {{2, 3, 0}, {1, 1}}, {{0, 3, 0}, {0, 1}}};
static const uint32_t CORNERS[] = {0, 1, 2, 0, 2, 3};
static const float RAISED[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 5};

static cleave_geometry square(void)
{
    return (cleave_geometry){.size = sizeof(cleave_geometry),
                             .vertex_count = 4,
                             .positions = {VERTICES, sizeof(Interleaved)},
                             .face_count = 2,
                             .corners = {CORNERS, 0}};
}

static bool furnish(Scene *scene, Error *error)
{
    static const uint8_t rows[] = {1, 2, 99, 3, 4, 99};
    const cleave_texture texture = {.size = sizeof texture,
                                    .pixels = rows,
                                    .row_stride = 3,
                                    .width = 2,
                                    .height = 2,
                                    .channels = 1};
    const cleave_item red = cleave_add_shader(scene, "red", error);
    const cleave_item bsdf = red ? cleave_add_node(scene, red, "diffuse_bsdf", error) : 0;
    cleave_geometry shape = square();
    shape.shader_count = 1;
    shape.shaders = &red;
    const cleave_item mesh = bsdf ? cleave_add_geometry(scene, &shape, error) : 0;
    const cleave_item object = mesh ? cleave_add_object(scene, mesh, NULL, error) : 0;
    return object && cleave_set(scene, object, "name", "floor", error) &&
           cleave_add_object(scene, mesh, RAISED, error) &&
           cleave_add_light(scene, "spot", RAISED, error) &&
           cleave_set(scene, bsdf, "color", "0.5 0 0", error) &&
           cleave_connect(scene, bsdf, "BSDF", red, "surface", error) &&
           cleave_set_attribute(scene, mesh, "UV", CLEAVE_PER_VERTEX, 2,
                                (cleave_array){VERTICES[0].uv, sizeof(Interleaved)}, error) &&
           cleave_set_texture(scene, "grey", &texture, error);
}

static Scene *furnished(void)
{
    Error error;
    Scene *scene = cleave_scene_create(&error);
    if (!scene || !furnish(scene, &error)) {
        fail_msg("%s", error.message);
        abort(); /* Not reached, which the analyser cannot tell. */
    }
    return scene;
}

TEST(a_scene_is_built_from_strided_arrays)
{
    Scene *scene = furnished();
    cleave_scene_info info = {.size = sizeof info};
    cleave_scene_get_info(scene, &info);
    assert_true(info.triangles == 4 && info.objects == 2 && info.lights == 1 && info.shaders == 1);
    assert_memory_equal(info.bounds, ((float[]){0, 0, 0, 2, 3, 5}), sizeof info.bounds);
    const Geometry *mesh = &scene->geometries.items[0];
    assert_int_equal(mesh->shaders.items[0], BUILT_IN_SHADERS);
    assert_memory_equal(mesh->attributes.items[0].values.items, ((float[]){0, 0, 1, 0, 1, 1, 0, 1}),
                        32);
    assert_memory_equal(scene->images.items[0].pixels.pixels, "\1\2\3\4", 4);
    assert_int_equal(scene->lights.items[0].light_type, LIGHT_SPOT);
    cleave_scene_destroy(scene);
}

TEST(edits_find_their_item_and_count_only_for_its_part)
{
    Scene *scene = furnished();
    uint64_t wanted[SCENE_PARTS];
    memcpy(wanted, scene->revisions, sizeof wanted);
    const cleave_item red = cleave_find(scene, "shader", "red", NULL);
    const cleave_item bsdf = cleave_find_node(scene, red, "diffuse_bsdf", NULL);
    float numbers[12];
    assert_true(cleave_get_floats(scene, bsdf, "color", numbers, 3, NULL) && numbers[0] == 0.5f);
    assert_true(cleave_set_floats(scene, CLEAVE_CAMERA, "matrix", RAISED, 12, NULL));
    assert_true(cleave_get_floats(scene, CLEAVE_CAMERA, "matrix", numbers, 12, NULL));
    assert_memory_equal(numbers, RAISED, sizeof numbers);
    assert_true(cleave_set(scene, CLEAVE_WORLD, "transparent", "true", NULL));
    assert_true(scene->background.transparent);
    assert_true(cleave_disconnect(scene, red, "surface", NULL));
    assert_true(ARRAY_LAST(&scene->shaders).graph.nodes.items[OUTPUT_NODE].links[0].node < 0);
    assert_true(cleave_remove(scene, cleave_find(scene, "object", "floor", NULL), NULL));
    assert_int_equal(scene_triangle_count(scene), 2);
    wanted[PART_CAMERA]++;
    wanted[PART_BACKGROUND]++;
    wanted[PART_SHADERS]++;
    wanted[PART_OBJECTS]++;
    assert_memory_equal(scene->revisions, wanted, sizeof wanted);
    cleave_scene_destroy(scene);
}

TEST(geometry_is_replaced_and_reassigned)
{
    Scene *scene = furnished();
    static const float radii[] = {1, 1, 1, 1};
    cleave_geometry shape = square();
    const cleave_item other = cleave_add_geometry(scene, &shape, NULL);
    assert_true(cleave_assign(scene, cleave_find(scene, "object", "floor", NULL), other, NULL));
    assert_true(cleave_assign(scene, other, cleave_find(scene, "shader", "red", NULL), NULL));
    assert_int_equal(scene->geometries.items[1].shaders.items[0], BUILT_IN_SHADERS);
    shape.shape = CLEAVE_SHAPE_POINTS;
    shape.radii.data = radii;
    assert_true(cleave_replace_geometry(scene, other, &shape, NULL));
    cleave_scene_info info = {.size = sizeof info};
    cleave_scene_get_info(scene, &info);
    assert_true(info.triangles == 2 && info.points == 4);
    cleave_scene_destroy(scene);
}

TEST(a_refused_edit_changes_nothing)
{
    Scene *scene = furnished();
    Scene before;
    memcpy(&before, scene, sizeof before);
    Error error;
    assert_false(cleave_set(scene, CLEAVE_CAMERA, "fov", "45", &error));
    assert_contains(error.message, "radians");
    assert_false(cleave_set(scene, CLEAVE_CAMERA, "width", "0", &error));
    assert_false(cleave_set(scene, CLEAVE_FILM, "exposur", "1", &error));
    assert_contains(error.message, "did you mean \"exposure\"");
    assert_false(cleave_set_floats(scene, CLEAVE_FILM, "exposure", (float[]){NAN}, 1, &error));
    assert_false(cleave_add_light(scene, "lamp", NULL, &error));
    assert_false(cleave_add_object(scene, CLEAVE_FILM, NULL, &error));
    assert_false(cleave_add_node(scene, 0, "emission", &error));
    assert_false(cleave_remove(scene, cleave_find(scene, "object", "floor", NULL) + 1024, &error));
    assert_int_equal(error.status, CLEAVE_ERROR_ARGUMENT);
    cleave_geometry shape = square();
    shape.vertex_count = 3;
    assert_false(cleave_add_geometry(scene, &shape, &error));
    assert_contains(error.message, "vertex index 3");
    assert_memory_equal(scene, &before, sizeof before);
    cleave_scene_destroy(scene);
}

/* Each table's ranges lie at an offset of their own, so this tries a setting near either end. */
TEST(a_setting_has_the_range_of_its_own_row)
{
    Scene *scene = furnished();
    const cleave_item floor = cleave_find(scene, "object", "floor", NULL);
    Error error;
    assert_false(cleave_set(scene, CLEAVE_INTEGRATOR, "aa_samples", "16777217", &error));
    assert_contains(error.message, "aa_samples: 16777217 is above the limit of 16777216");
    assert_ok(cleave_set(scene, CLEAVE_INTEGRATOR, "seed", "-1", &error), &error);
    assert_false(cleave_set(scene, CLEAVE_WORLD, "volume_step_rate", "0", &error));
    assert_contains(error.message, "it must be above 0");
    assert_ok(cleave_set(scene, floor, "blocker_shadow_set", "63", &error), &error);
    assert_false(cleave_set(scene, floor, "blocker_shadow_set", "64", &error));
    cleave_scene_destroy(scene);
}

TEST(failed_allocations_leak_nothing)
{
    const int64_t live = memory_live_blocks();
    bool ok = false;
    for (int64_t successes = 0; !ok; successes++) {
        Error error;
        memory_fail_after(successes);
        Scene *scene = cleave_scene_create(&error);
        ok = scene && furnish(scene, &error);
        assert_int_equal(ok, memory_failure_pending());
        assert_true(ok || error.status == CLEAVE_ERROR_MEMORY);
        memory_fail_after(-1);
        cleave_scene_destroy(scene);
        assert_int_equal(memory_live_blocks(), live);
    }
}

TEST(every_default_is_valid_text)
{
    const FieldTable tables[] = {integrator_fields, film_fields,  camera_fields, background_fields,
                                 shader_fields,     light_fields, object_fields};
    for (size_t i = 0; i < COUNT_OF(tables) + node_type_count(); i++) {
        const FieldTable table =
            i < COUNT_OF(tables) ? tables[i] : node_type_at(i - COUNT_OF(tables))->sockets;
        for (size_t j = 0; j < table.count; j++) {
            Field field = table.fields[j];
            field.offset = 0;
            FieldValue value;
            Error error;
            if (field.type == FIELD_ENUM) {
                assert_contains(field.default_text, "*");
            } else if (*field.default_text) {
                assert_ok(field.type < FIELD_STRING &&
                              field_parse(&field, &value, field.default_text, &error),
                          &error);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_is_built_from_strided_arrays),
        cmocka_unit_test(edits_find_their_item_and_count_only_for_its_part),
        cmocka_unit_test(geometry_is_replaced_and_reassigned),
        cmocka_unit_test(a_refused_edit_changes_nothing),
        cmocka_unit_test(a_setting_has_the_range_of_its_own_row),
        cmocka_unit_test(failed_allocations_leak_nothing),
        cmocka_unit_test(every_default_is_valid_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "compile/mesh/subdivide.h"
#include "mesh/shapes.h"
#include "scene/number.h"
#include "support/test.h"

static Geometry cube(Subdivision scheme)
{
    Geometry mesh =
        mesh_from_text("1 1 1  -1 1 1  -1 -1 1  1 -1 1  1 1 -1  -1 1 -1  -1 -1 -1  1 -1 -1",
                       "4 4 4 4 4 4", "0 1 2 3  7 6 5 4  0 4 5 1  1 5 6 2  2 6 7 3  3 7 4 0", NULL);
    mesh.subdivision = scheme;
    return mesh;
}

static Geometry subdivided(const Geometry *mesh, int levels)
{
    Geometry out;
    Error error;
    assert_ok(mesh_subdivide(mesh, levels, &out, &error) && geometry_validate(&out, &error),
              &error);
    assert_int_equal(out.subdivision, SUBDIVISION_NONE);
    return out;
}

/* A cube's corners reach 1/2 and the middles of its faces 68/81. */
TEST(cube_reaches_its_known_limit)
{
    Geometry cage = cube(SUBDIVISION_CATMULL_CLARK);
    for (int levels = 0; levels < 4; levels++) {
        Geometry mesh = subdivided(&cage, levels);
        assert_int_equal(mesh.face_sizes.count, 6 << 2 * levels);
        assert_int_equal(mesh.positions.count / 3, mesh.face_sizes.count + 2);
        assert_near(mesh.positions.items[0], 0.5, 1e-6);
        if (levels) {
            assert_near(mesh.positions.items[(8 + 12) * 3 + 2], 68.0 / 81, 1e-6);
        }
        geometry_release(&mesh);
    }
    geometry_release(&cage);
}

/* The limit is a fixed surface, so a vertex is in the same place whatever the level. */
TEST(limit_does_not_depend_on_level_for_any_polygons)
{
    Geometry cage =
        mesh_from_text("0 0 1  2 0 0  1 2 0.5  -1 2 0  -2 0 0.3  -1 -2 0  1 -2 -1  3 -2 0", "3 4 5",
                       "0 1 2  0 2 3 4  0 4 5 6 1", NULL);
    cage.subdivision = SUBDIVISION_CATMULL_CLARK;
    for (int levels = 0; levels < 2; levels++) {
        Geometry coarse = subdivided(&cage, levels);
        Geometry fine = subdivided(&cage, 3);
        for (size_t i = 0; i < coarse.positions.count; i++) {
            assert_near(fine.positions.items[i], coarse.positions.items[i], 1e-5);
        }
        assert_near(fine.positions.items[3 * 1], (4 * 2 + 1 + 1) / 6.0, 1e-5); /* A boundary. */
        assert_near(fine.positions.items[3 * 3 + 1], 2, 0);                    /* A corner. */
        assert_near(fine.positions.items[3 * 7], 3, 0);                        /* Loose. */
        geometry_release(&coarse);
        geometry_release(&fine);
    }
    geometry_release(&cage);
}

static Geometry furnished_squares(void)
{
    Geometry mesh = mesh_from_text("0 0 0  1 0 0  1 1 0  0 1 0  2 0 0  2 1 0", "4 4",
                                   "0 1 2 3  1 4 5 2", "0 0 1 0 1 1 0 1  1 0 2 0 2 1 1 1");
    mesh.subdivision = SUBDIVISION_LINEAR;
    add_attribute_from_text(&mesh, "x", DOMAIN_VERTEX, 1, "0 1 1 0 2 2");
    add_attribute_from_text(&mesh, "side", DOMAIN_FACE, 1, "5 6");
    Error error;
    assert_ok(parse_index_list("0 1", &mesh.face_shaders, &error) &&
                  ARRAY_APPEND(&mesh.face_smooth, "\1\0", 2, &error) &&
                  parse_float_list("0 0 0 1 0 0 1 1 0 0 1 0 2 0 0 2 1 0 "
                                   "0 0 3 1 0 3 1 1 3 0 1 3 2 0 3 2 1 3",
                                   3, &mesh.motion, &error),
              &error);
    return mesh;
}

TEST(attributes_and_motion_follow)
{
    Geometry cage = furnished_squares();
    Geometry mesh = subdivided(&cage, 2);
    const float *uvs = attribute_find(&mesh.attributes, ATTRIBUTE_UV)->values.items;
    const float *xs = attribute_find(&mesh.attributes, "x")->values.items;
    const float *sides = attribute_find(&mesh.attributes, "side")->values.items;
    assert_int_equal(mesh.corners.count, 128);
    for (size_t i = 0; i < mesh.corners.count; i++) {
        const uint32_t vertex = mesh.corners.items[i];
        const float *position = &mesh.positions.items[3 * vertex];
        const float *later = &mesh.motion.items[mesh.positions.count + 3 * vertex];
        const bool is_second = i >= 64;
        assert_true(is_second ? position[0] >= 1 : position[0] <= 1);
        assert_true(uvs[2 * i] == position[0] && uvs[2 * i + 1] == position[1]);
        assert_true(xs[vertex] == position[0] && later[0] == position[0] && later[2] == 3);
        assert_true(sides[i / 4] == 5 + is_second);
        assert_int_equal(mesh.face_shaders.items[i / 4], is_second);
        assert_int_equal(mesh.face_smooth.items[i / 4], !is_second);
    }
    geometry_release(&mesh);
    geometry_release(&cage);
}

TEST(too_many_levels_are_refused)
{
    Geometry cage = cube(SUBDIVISION_LINEAR);
    Geometry mesh;
    Error error;
    assert_false(mesh_subdivide(&cage, 14, &mesh, &error));
    assert_contains(error.message, "too many polygons");
    geometry_release(&cage);
}

TEST(failed_allocations_leak_nothing)
{
    Geometry cage = furnished_squares();
    const long live = memory_live_blocks();
    for (long successes = 0;; successes++) {
        Geometry mesh;
        Error error;
        memory_fail_after(successes);
        const bool ok = mesh_subdivide(&cage, 1, &mesh, &error);
        assert_int_equal(ok, memory_failure_pending());
        memory_fail_after(-1);
        if (ok) {
            geometry_release(&mesh);
            break;
        }
        assert_int_equal(memory_live_blocks(), live);
    }
    geometry_release(&cage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cube_reaches_its_known_limit),
        cmocka_unit_test(limit_does_not_depend_on_level_for_any_polygons),
        cmocka_unit_test(attributes_and_motion_follow),
        cmocka_unit_test(too_many_levels_are_refused),
        cmocka_unit_test(failed_allocations_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The tangents that are computed for normal maps. */
#include "compile/mesh/tangents.h"
#include "mesh/shapes.h"
#include "support/test.h"

static const Vec3 UP[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};

/* Releases the mesh. Each argument but the signs has an item for each of its vertices. */
static void check_tangents(Geometry mesh, const Vec3 *normals, const Vec3 *wanted, float sign)
{
    Vec3 corner_normals[16];
    for (size_t i = 0; i < mesh.corners.count; i++) {
        corner_normals[i] = normals[mesh.corners.items[i]];
    }
    FloatArray tangents = {0};
    Error error;
    assert_ok(mesh_tangents(&mesh, corner_normals, mesh.attributes.items, &tangents, &error),
              &error);
    assert_int_equal(tangents.count, 4 * mesh.corners.count);
    for (size_t i = 0; i < tangents.count; i++) {
        const Vec3 tangent = wanted[mesh.corners.items[i / 4]];
        assert_near(tangents.items[i], i % 4 == 3 ? sign : vec3_component(tangent, (int)(i % 4)),
                    2e-4);
    }
    ARRAY_FREE(&tangents);
    geometry_release(&mesh);
}

/* The normals and tangents are those of Blender 5.2's Mesh.calc_tangents. */
TEST(a_curved_fan_agrees_with_blender)
{
    const Vec3 normals[] = {{0.05051f, 0.01892f, 0.99854f},   {0.44697f, -0.03304f, 0.89394f},
                            {0.11678f, 0.33845f, 0.93371f},   {-0.31721f, 0.23662f, 0.91836f},
                            {-0.16730f, -0.21447f, 0.96230f}, {0.26513f, -0.34428f, 0.90066f}};
    const Vec3 tangents[] = {{0.97212f, -0.23016f, -0.04481f}, {0.86686f, -0.23071f, -0.44196f},
                             {0.98162f, -0.18221f, -0.05673f}, {0.92616f, -0.13100f, 0.35366f},
                             {0.95093f, -0.29278f, 0.10007f},  {0.86945f, -0.31846f, -0.37767f}};
    check_tangents(mesh_from_text("0 0 .5  1 0 0  .3 1 .1  -1 .6 0  -.7 -.8 .2  .4 -1 0",
                                  "3 3 3 3 3", "0 1 2  0 2 3  0 3 4  0 4 5  0 5 1",
                                  ".5 .5 .9 .6 .5 .95  .5 .5 .5 .95 .1 .7  .5 .5 .1 .7 .2 .1 "
                                  ".5 .5 .2 .1 .7 .2  .5 .5 .7 .2 .9 .6"),
                   normals, tangents, 1);
}

TEST(a_mirrored_map_flips_the_sign)
{
    const Vec3 left[] = {{-1, 0, 0}, {-1, 0, 0}, {-1, 0, 0}, {-1, 0, 0}};
    check_tangents(mesh_from_text("0 0 0 1 0 0 1 1 0 0 1 0", "4", "0 1 2 3", "1 0 0 0 0 1 1 1"), UP,
                   left, -1);
}

/* The triangles' own directions are (1, 0) and (1, 2), and they meet at equal angles. */
TEST(vertices_that_only_repeat_are_welded)
{
    const Vec3 slanted = {1 / sqrtf(5), 2 / sqrtf(5), 0};
    const Vec3 mean = vec3_normalize(vec3_add((Vec3){1, 0, 0}, slanted));
    const Vec3 wanted[] = {mean, {1, 0, 0}, mean, mean, mean, slanted};
    check_tangents(mesh_from_text("0 0 0 1 0 0 0 1 0  0 0 0 0 1 0 -1 0 0", "3 3", "0 1 2 3 4 5",
                                  "0 0 1 0 0 1  0 0 0 1 -1 2"),
                   UP, wanted, 1);
}

TEST(a_mirror_seam_keeps_both_sides_apart)
{
    Geometry mesh = mesh_from_text("0 0 0 1 0 0 0 1 0 -1 0 0", "3 3", "0 1 2 0 2 3",
                                   "0 0 1 0 0 1  0 0 0 1 1 0");
    FloatArray tangents = {0};
    assert_true(mesh_tangents(&mesh, UP, mesh.attributes.items, &tangents, NULL));
    for (size_t i = 0; i < 6; i++) {
        assert_near(tangents.items[4 * i], i < 3 ? 1 : -1, 1e-6);
        assert_near(tangents.items[4 * i + 3], i < 3 ? 1 : -1, 0);
    }
    ARRAY_FREE(&tangents);
    geometry_release(&mesh);
}

TEST(a_map_without_area_gives_a_fixed_tangent)
{
    const Vec3 fixed[] = {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}};
    check_tangents(mesh_from_text("0 0 0 0 1 0 -1 0 0", "3", "0 1 2", "0 0 0 0 0 0"), UP, fixed,
                   -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_curved_fan_agrees_with_blender),
        cmocka_unit_test(a_mirrored_map_flips_the_sign),
        cmocka_unit_test(vertices_that_only_repeat_are_welded),
        cmocka_unit_test(a_mirror_seam_keeps_both_sides_apart),
        cmocka_unit_test(a_map_without_area_gives_a_fixed_tangent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Uniform subdivision and adaptive refinement of meshes. */
#include "compile/mesh/refine.h"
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

static float top_of(const Geometry *mesh)
{
    float top = -INFINITY;
    for (size_t i = 2; i < mesh->positions.count; i += 3) {
        top = fmaxf(top, mesh->positions.items[i]);
    }
    return top;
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
        assert_near(top_of(&mesh), levels ? 68.0 / 81 : 0.5, 1e-6);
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

/* A loop of sharp edges is a B-spline in its own plane: a corner of a square goes to 2/3. */
TEST(creases_hold_the_surface_by_their_sharpness)
{
    Geometry cage = cube(SUBDIVISION_CATMULL_CLARK);
    Error error;
    assert_ok(parse_index_list("0 1 1 2 2 3 3 0", &cage.creases.edges, &error) &&
                  parse_float_list("10 10 10 10", 1, &cage.creases.edge_sharpness, &error) &&
                  parse_float_list("0 0 0 0 0 0 10 0", 1, &cage.creases.vertex_sharpness, &error),
              &error);
    for (int levels = 0; levels <= 5; levels++) {
        Geometry mesh = subdivided(&cage, levels);
        assert_near(mesh.positions.items[0], 2.0 / 3, 1e-3);
        assert_near(mesh.positions.items[2], 1, 1e-6);
        assert_near(mesh.positions.items[3 * 6], -1, 1e-6);
        geometry_release(&mesh);
    }
    for (size_t i = 0; i < 4; i++) {
        cage.creases.edge_sharpness.items[i] = 1;
    }
    Geometry soft = subdivided(&cage, 3);
    assert_true(soft.positions.items[2] > 0.6f && soft.positions.items[2] < 0.9f);
    geometry_release(&soft);
    cage.creases.edges.items[0] = 8;
    assert_false(geometry_validate(&cage, &error));
    assert_contains(error.message, "a crease's vertex index 8");
    geometry_release(&cage);
}

/* The map equals the positions, so it still does if both have the same rule for corners. */
TEST(borders_and_uv_maps_can_round_their_corners)
{
    Geometry cage = mesh_from_text("0 0 0  6 0 0  6 6 0  0 6 0", "4", "0 1 2 3", "0 0 6 0 6 6 0 6");
    cage.subdivision = SUBDIVISION_CATMULL_CLARK;
    cage.rounds_corners = true;
    cage.uv_smoothing = UV_LINEAR_NOWHERE;
    add_attribute_from_text(&cage, "linear", DOMAIN_CORNER, 1, "0 6 6 0");
    for (int levels = 0; levels < 3; levels++) {
        Geometry mesh = subdivided(&cage, levels);
        const float *uvs = attribute_find(&mesh.attributes, ATTRIBUTE_UV)->values.items;
        assert_near(mesh.positions.items[0], 1, 1e-6);
        assert_near(attribute_find(&mesh.attributes, "linear")->values.items[0], 0, 0);
        for (size_t i = 0; i < 2 * mesh.corners.count; i++) {
            assert_near(uvs[i], mesh.positions.items[3 * mesh.corners.items[i / 2] + i % 2], 1e-6);
        }
        geometry_release(&mesh);
    }
    geometry_release(&cage);
}

/* Polygons that repeat a vertex, lie on each other, or meet three to an edge. */
TEST(any_topology_gives_a_valid_mesh)
{
    uint32_t random = 1;
    for (int trial = 0; trial < 300; trial++) {
        Geometry cage = cube(SUBDIVISION_CATMULL_CLARK);
        FloatArray *uvs =
            &attribute_add(&cage.attributes, ATTRIBUTE_UV, DOMAIN_CORNER, 2, NULL)->values;
        assert_true(ARRAY_RESIZE(uvs, 2 * cage.corners.count, NULL));
        for (int i = 0; i <= trial % 20; i++) {
            random = random * 1664525 + 1013904223;
            cage.corners.items[(random >> 8) % 24] = random >> 29;
            uvs->items[(random >> 16) % 48] = 1;
        }
        cage.uv_smoothing = (UvSmoothing)(trial % 6);
        Geometry mesh = subdivided(&cage, trial % 7 == 0 ? 5 : trial % 3);
        assert_true(top_of(&mesh) <= 1);
        geometry_release(&mesh);
        geometry_release(&cage);
    }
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

/* Four squares about a raised middle, which is the only vertex that is on no border. */
TEST(a_uv_map_is_smoothed_within_its_borders)
{
    Geometry cage = mesh_from_text("0 0 0  1 0 0  2 0 0  0 1 0  1 1 1  2 1 0  0 2 0  1 2 0  2 2 0",
                                   "4 4 4 4", "0 1 4 3  1 2 5 4  3 4 7 6  4 5 8 7",
                                   "0 0 1 0 1 1.9 0 1  1 0 2 0 2 1 1 1.9 "
                                   "0 1 1 1.9 1 2 0 2  1 1.9 2 1 2 2 1 2");
    cage.subdivision = SUBDIVISION_CATMULL_CLARK;
    Geometry mesh = subdivided(&cage, 2);
    const float *uvs = attribute_find(&mesh.attributes, ATTRIBUTE_UV)->values.items;
    for (size_t i = 0; i < mesh.corners.count; i++) {
        const float *position = &mesh.positions.items[3 * mesh.corners.items[i]];
        assert_near(uvs[2 * i], position[0], 1e-6);
        assert_near(uvs[2 * i + 1], position[1] + 0.9 * position[2], 1e-6);
    }
    geometry_release(&mesh);
    geometry_release(&cage);
}

static bool is_longer_than_near(const void *eye, Vec3 a, Vec3 b)
{
    const Vec3 middle = vec3_scale(vec3_add(a, b), 0.5f);
    return vec3_length(vec3_subtract(a, b)) >
           0.2f * vec3_length(vec3_subtract(middle, *(const Vec3 *)eye));
}

static const Vec3 near_eye = {0.7f, 0.3f, 1.01f};
static const Refinement near_to_far = {is_longer_than_near, &near_eye, 20, NULL};

TEST(a_refined_cube_is_fine_enough_and_has_no_cracks)
{
    Geometry cage = cube(SUBDIVISION_NONE);
    Geometry mesh;
    Error error;
    assert_ok(mesh_refine(&cage, &near_to_far, &mesh, &error) && geometry_validate(&mesh, &error),
              &error);
    const Vec3 *positions = (const Vec3 *)mesh.positions.items;
    for (size_t i = 0; i < mesh.corners.count; i++) {
        const uint32_t next = mesh.corners.items[i - i % 3 + (i + 1) % 3];
        assert_false(
            is_longer_than_near(&near_eye, positions[mesh.corners.items[i]], positions[next]));
    }
    /* Euler's formula for a closed surface; a crack would add a vertex but too few triangles. */
    assert_int_equal(mesh.face_sizes.count, 2 * (mesh.positions.count / 3) - 4);
    assert_in_range(mesh.face_sizes.count, 1000, 20000); /* Evenly, it would take 50 million. */
    geometry_release(&mesh);
    geometry_release(&cage);
}

TEST(refining_carries_attributes_and_survives_failed_allocations)
{
    Geometry cage = furnished_squares();
    Geometry mesh;
    Error error;
    const int64_t live = memory_live_blocks();
    int64_t successes = 0;
    do {
        assert_int_equal(memory_live_blocks(), live);
        memory_fail_after(successes++);
    } while (!mesh_refine(&cage, &near_to_far, &mesh, &error));
    assert_true(memory_failure_pending());
    memory_fail_after(-1);
    assert_ok(geometry_validate(&mesh, &error), &error);
    const float *uvs = attribute_find(&mesh.attributes, ATTRIBUTE_UV)->values.items;
    const float *xs = attribute_find(&mesh.attributes, "x")->values.items;
    const float *sides = attribute_find(&mesh.attributes, "side")->values.items;
    for (size_t i = 0; i < mesh.corners.count; i++) {
        const uint32_t vertex = mesh.corners.items[i];
        const float x = mesh.positions.items[3 * vertex];
        assert_true(uvs[2 * i] == x && xs[vertex] == x);
        assert_true(mesh.motion.items[mesh.positions.count + 3 * vertex + 2] == 3);
        assert_true(x == 1 ||
                    (sides[i / 3] == 5 + (x > 1) && mesh.face_shaders.items[i / 3] == (x > 1)));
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
    const int64_t live = memory_live_blocks();
    for (int64_t successes = 0;; successes++) {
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
        cmocka_unit_test(creases_hold_the_surface_by_their_sharpness),
        cmocka_unit_test(borders_and_uv_maps_can_round_their_corners),
        cmocka_unit_test(any_topology_gives_a_valid_mesh),
        cmocka_unit_test(attributes_and_motion_follow),
        cmocka_unit_test(a_uv_map_is_smoothed_within_its_borders),
        cmocka_unit_test(a_refined_cube_is_fine_enough_and_has_no_cracks),
        cmocka_unit_test(refining_carries_attributes_and_survives_failed_allocations),
        cmocka_unit_test(too_many_levels_are_refused),
        cmocka_unit_test(failed_allocations_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

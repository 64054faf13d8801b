#include "formats/mesh/triangulate.h"
#include "support/test.h"

/* The triangles' areas add up to the polygon's only if none is turned over or lies outside. */
static void check_cover(const Vec3 *points, size_t count)
{
    uint32_t polygon[64];
    Vec3 normal = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        polygon[i] = (uint32_t)i;
        normal = vec3_add(normal, vec3_cross(points[i], points[(i + 1) % count]));
    }
    UintArray corners = {0};
    assert_true(triangulate(points, polygon, count, &corners, NULL));
    assert_int_equal(corners.count, 3 * (count - 2));
    double area = 0;
    for (const uint32_t *at = corners.items; at < corners.items + corners.count; at += 3) {
        const Vec3 own = vec3_cross(vec3_subtract(points[at[1]], points[at[0]]),
                                    vec3_subtract(points[at[2]], points[at[0]]));
        assert_true(vec3_dot(own, normal) >= -1e-5f);
        area += vec3_length(own);
    }
    assert_near(area, vec3_length(normal), 1e-4 * area);
    ARRAY_FREE(&corners);
}

TEST(stars_in_any_plane_are_covered)
{
    uint64_t seed = 1;
    for (size_t count = 4; count <= 64; count++) {
        const Vec3 u = {random_next(&seed) - 0.5f, random_next(&seed) - 0.5f,
                        random_next(&seed) - 0.5f};
        const Vec3 v = vec3_cross(u, (Vec3){1, 2, 3});
        Vec3 points[64];
        for (size_t i = 0; i < count; i++) {
            const float angle = 2 * PI * (float)i / (float)count,
                        radius = 0.1f + random_next(&seed);
            points[i] =
                vec3_add(vec3_scale(u, radius * cosf(angle)), vec3_scale(v, radius * sinf(angle)));
        }
        check_cover(points, count);
    }
}

TEST(holes_straight_corners_and_lines_are_covered)
{
    static const Vec3 frame[] = {{0, 0, 0}, {1, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0},
                                 {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}};
    check_cover(frame, COUNT_OF(frame));
    check_cover((Vec3[]){{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stars_in_any_plane_are_covered),
        cmocka_unit_test(holes_straight_corners_and_lines_are_covered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The geometry offset against the shadow terminator, on a face of a sphere. */
#include "kernel/geometry/terminator.h"
#include "support/test.h"

/* Three points of the unit sphere, which are also its normals there. */
static Corners face_of_sphere(void)
{
    return (Corners){normalize3(vec3(0.2f, 0, 1)), normalize3(vec3(-0.1f, 0.17f, 1)),
                     normalize3(vec3(-0.1f, -0.17f, 1))};
}

TEST(the_lift_reaches_the_sphere)
{
    const Corners face = face_of_sphere();
    const float3 weights[] = {vec3(1, 0, 0), vec3(0.5f, 0.5f, 0), vec3(0.3f, 0.3f, 0.4f)};
    for (size_t i = 0; i < sizeof weights / sizeof *weights; i++) {
        const float3 p = corners_interpolate(face, weights[i].y, weights[i].z);
        const float lifted = length(p) * (1 + terminator_lift(face, face, weights[i], 1));
        assert_true(lifted > 0.999f && lifted < 1.025f);
    }
}

TEST(a_flat_face_is_not_lifted)
{
    const Corners face = {vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0)};
    const Corners normals = {vec3(0, 0, 1), vec3(0, 0, 1), vec3(0, 0, 1)};
    assert_near(terminator_lift(face, normals, vec3(0.2f, 0.3f, 0.5f), 1), 0, 1e-7);
    assert_near(terminator_lift(face, normals, vec3(0.2f, 0.3f, 0.5f), -1), 0, 1e-7);
}

TEST(only_grazing_light_is_offset)
{
    assert_near(terminator_fade(0, 0), 1, 0);
    assert_near(terminator_fade(0.75f, 0.75f), 0.5, 0);
    assert_near(terminator_fade(0.75f, 3), 0.25, 0);
    assert_near(terminator_fade(1, 1), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lift_reaches_the_sphere),
        cmocka_unit_test(a_flat_face_is_not_lifted),
        cmocka_unit_test(only_grazing_light_is_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

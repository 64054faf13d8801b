/* What a ray costs, in nodes and triangles, where it could cost far more. */
#include "compiled/kernel_view.h"
#include "kernel/bvh/trace.h"
#include "support/compiling.h"
#include "support/test.h"

#include <stdio.h>

enum { PLANKS = 200 };

/* A floor of 20 x 20 in long planks, which run at 45 degrees to the axes. */
static void compile_floor(CompiledScene *compiled)
{
    static char text[1 << 16];
    size_t used = 0;
    for (int i = 0; i < PLANKS; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used,
                                 "<transform translate=\"%g 0 0\"><mesh nverts=\"4\" verts=\"0 1 2 "
                                 "3\" P=\"0 -10 0  0.1 -10 0  0.1 10 0  0 10 0\"/></transform>",
                                 0.1 * i - 10);
    }
    compile_text(compiled, "<transform rotate=\"45 0 0 1\">%s</transform>", text);
}

TEST(a_small_scene_cuts_its_long_triangles_many_times)
{
    enum { RAYS = 1000 };
    CompiledScene compiled;
    compile_floor(&compiled);
    const KernelScene scene = kernel_view(&compiled);
    uint64_t seed = 3;
    uint tests = 0;
    for (int i = 0; i < RAYS; i++) {
        const float x = 14 * random_next(&seed) - 7;
        const Ray ray =
            ray_from(vec3(x, 14 * random_next(&seed) - 7, 1), vec3(0, 0, -1), 2, RAY_DIFFUSE, 0.5f);
        const Hit hit = trace_closest(&scene, &ray);
        assert_true(hit.primitive != NONE);
        tests += hit.tests;
    }
    assert_in_range(tests / RAYS, 1, 40);
    compiled_release(&compiled);
}

/* A random walk draws such a flight once in 2^24. */
TEST(a_ray_of_no_length_visits_nothing)
{
    CompiledScene compiled;
    compile_floor(&compiled);
    const KernelScene scene = kernel_view(&compiled);
    const Ray ray = ray_from(splat3(0), vec3(0, 0, 1), -0.0f, RAY_DIFFUSE, 0.5f);
    const Hit hit = trace_closest(&scene, &ray);
    assert_int_equal(hit.steps + hit.tests, 0);
    compiled_release(&compiled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_scene_cuts_its_long_triangles_many_times),
        cmocka_unit_test(a_ray_of_no_length_visits_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

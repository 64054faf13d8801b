/* Random numbers, pixel filters, lenses and panoramas. */
#include "compiled/kernel_view.h"
#include "kernel/camera/generate.h"
#include "kernel/camera/project.h"
#include "kernel/math/sampler.h"
#include "support/compiling.h"
#include "support/test.h"

enum { POINTS = 256, DRAWS = 1 << 14 };

/* How many of a run of points share a box of a grid over two dimensions, at most. */
static int fullest_box(const KernelScene *scene, uint first, int across, int columns, int along,
                       int rows)
{
    int counts[POINTS] = {0};
    int fullest = 0;
    for (uint i = 0; i < POINTS; i++) {
        const float4 point = sobol_sample_set(scene, 77, first + i, SET_LIGHT);
        const int box =
            (int)(point[along] * (float)rows) * columns + (int)(point[across] * (float)columns);
        fullest = max(fullest, ++counts[box]);
    }
    return fullest;
}

TEST(samples_are_stratified_wherever_they_start)
{
    CompiledScene compiled;
    compile_text(&compiled, "<film/>");
    const KernelScene scene = kernel_view(&compiled);
    static const uint starts[] = {0, 3 * POINTS, 1 << 20};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        for (int columns = 1; columns <= POINTS; columns *= 2) {
            assert_int_equal(fullest_box(&scene, starts[i], 0, columns, 1, POINTS / columns), 1);
        }
        assert_int_equal(fullest_box(&scene, starts[i], 2, POINTS, 0, 1), 1);
        assert_int_equal(fullest_box(&scene, starts[i], 3, POINTS, 0, 1), 1);
        assert_int_equal(fullest_box(&scene, starts[i], 2, 8, 0, 8), 4);
        assert_int_equal(fullest_box(&scene, starts[i], 2, 8, 3, 8), 4);
    }
    compiled_release(&compiled);
}

TEST(sets_and_pixels_are_independent)
{
    CompiledScene compiled;
    compile_text(&compiled, "<film/>");
    const KernelScene scene = kernel_view(&compiled);
    double between_sets = 0;
    double between_pixels = 0;
    for (uint i = 0; i < DRAWS; i++) {
        const float first =
            sobol_sample_set(&scene, pixel_seed(&scene, i / 64), i % 64, 0).x - 0.5f;
        between_sets +=
            first * (sobol_sample_set(&scene, pixel_seed(&scene, i / 64), i % 64, 1).x - 0.5f);
        between_pixels +=
            first * (sobol_sample_set(&scene, pixel_seed(&scene, i / 64 + 1), i % 64, 0).x - 0.5f);
    }
    assert_near(12 * between_sets / DRAWS, 0, 0.03);
    assert_near(12 * between_pixels / DRAWS, 0, 0.03);
    compiled_release(&compiled);
}

static double filter_deviation(const char *type, float width)
{
    CompiledScene compiled;
    compile_text(&compiled, "<film filter_type=\"%s\" filter_width=\"%g\"/>", type, width);
    const KernelScene scene = kernel_view(&compiled);
    double sum = 0;
    for (int i = 0; i < DRAWS; i++) {
        sum += square(camera_table(&scene, 0, ((float)i + 0.5f) / DRAWS));
    }
    compiled_release(&compiled);
    return sqrt(sum / DRAWS);
}

/* The second moments of the three shapes, over 1, 3 and 2 widths. */
TEST(filters_are_as_wide_as_cycles)
{
    const double harris =
        1.0 / 12 - (0.48829 - 0.14128 / 4 + 0.01168 / 9) / (2 * PI * PI * 0.35875);
    assert_near(filter_deviation("box", 2), 2 / sqrt(12.0), 2e-3);
    assert_near(filter_deviation("gaussian", 2), 2 * 3.0 / 12, 2e-3);
    assert_near(filter_deviation("blackman_harris", 2), 2 * 2 * sqrt(harris), 2e-3);
}

TEST(a_bladed_lens_is_uniform_and_focuses)
{
    CompiledScene compiled;
    compile_text(
        &compiled,
        "<camera aperturesize=\"0.5\" blades=\"4\" focaldistance=\"7\" nearclip=\"1e-9\"/>");
    const KernelScene scene = kernel_view(&compiled);
    const float half_side = 0.5f * sqrt(0.5f);
    const float3 centre = camera_ray(&scene, 9, splat3(0.5f), vec2(0, 0)).ray.direction;
    double moment = 0;
    for (uint i = 0; i < DRAWS; i++) {
        const Ray ray =
            camera_ray(&scene, 9, splat3(0.5f), sobol_sample_set(&scene, 1, i, 0).xy).ray;
        assert_true(max3(fabs(ray.origin)) <= half_side * 1.0001f);
        assert_near(
            length(ray.origin + ray.direction * (7 / ray.direction.z) - centre * (7 / centre.z)), 0,
            1e-4);
        moment += square(ray.origin.x) / DRAWS;
    }
    assert_near(moment, square(half_side) / 3, 1e-4);
    compiled_release(&compiled);
}

TEST(every_projection_maps_a_pixels_ray_back_to_it)
{
    static const char *const types[] = {"equirectangular",
                                        "equiangular_cubemap_face",
                                        "mirrorball",
                                        "fisheye_equidistant",
                                        "fisheye_equisolid",
                                        "fisheye_lens_polynomial",
                                        "panorama_central_cylindrical"};
    static const char *const cameras[] = {"perspective", "orthograph"};
    for (size_t i = 0; i < COUNT_OF(types) + COUNT_OF(cameras); i++) {
        CompiledScene compiled;
        compile_text(&compiled,
                     "<transform translate=\"1 2 3\" rotate=\"40 1 0 1\"><camera "
                     "camera_type=\"%s\" panorama_type=\"%s\" "
                     "fisheye_lens=\"0.0105\" fisheye_polynomial_k1=\"-60\" "
                     "fisheye_polynomial_k2=\"-200\"/></transform>",
                     i < COUNT_OF(types) ? "panorama" : cameras[i - COUNT_OF(types)],
                     types[i % COUNT_OF(types)]);
        const KernelScene scene = kernel_view(&compiled);
        const Ray ray = camera_ray(&scene, 20 | 40 << 16, splat3(0.5f), vec2(0, 0)).ray;
        const float2 place = camera_to_window(&scene, ray.origin + ray.direction * 5) * 64;
        assert_near(place.x, 20.5, 1e-2);
        assert_near(place.y, 64 - 40.5, 1e-2);
        compiled_release(&compiled);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_are_stratified_wherever_they_start),
        cmocka_unit_test(sets_and_pixels_are_independent),
        cmocka_unit_test(filters_are_as_wide_as_cycles),
        cmocka_unit_test(a_bladed_lens_is_uniform_and_focuses),
        cmocka_unit_test(every_projection_maps_a_pixels_ray_back_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

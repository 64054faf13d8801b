/* Each light's samples against the density that MIS uses for it. */
#include "compiled/kernel_view.h"
#include "kernel/bvh/intersect.h"
#include "kernel/light/light.h"
#include "kernel/light/receiver.h"
#include "kernel/state/path.h"
#include "support/chi_square.h"
#include "support/compiling.h"
#include "support/test.h"

#include <stdio.h>

#define GLOW                                                                                \
    "<shader name=\"glow\"><emission name=\"e\"/><connect from=\"e emission\" to=\"output " \
    "surface\"/></shader>"
#define LAMP(place, settings)                                                            \
    GLOW "<state shader=\"glow\"><transform " place "><light use_mis=\"true\" " settings \
         "/></transform></state>"
#define TRIANGLE(points) \
    GLOW "<state shader=\"glow\"><mesh P=\"" points "\" nverts=\"3\" verts=\"0 1 2\"/></state>"
#define SKY                                                                                      \
    "<background><environment_texture name=\"t\" filename=\"" TESTS_DIR                          \
    "/conformance/assets/courtyard.hdr\"/>"                                                      \
    "<math name=\"dim\" math_type=\"minimum\" value2=\"3\"/><background name=\"b\"/><connect "   \
    "from=\"t color\" to=\"dim value1\"/>"                                                       \
    "<connect from=\"dim value\" to=\"b strength\"/><connect from=\"b background\" to=\"output " \
    "surface\"/></background>"                                                                   \
    "<light light_type=\"background\" map_resolution=\"64\"/>"

/* The scene's only light, seen from the origin. */
typedef struct View {
    KernelScene scene;
    const LightData *light;
} View;

static bool sample(void *context, const float random[4], float direction[3])
{
    const View *view = context;
    const LightSample made = light_sample(&view->scene, view->light, view->light->primitive,
                                          splat3(0), 0, 0.5f, vec2(random[0], random[1]));
    direction[0] = made.direction.x;
    direction[1] = made.direction.y;
    direction[2] = made.direction.z;
    return made.pdf > 0;
}

static float density(void *context, const float direction[3])
{
    const View *view = context;
    const Ray ray = ray_from(splat3(0), vec3(direction[0], direction[1], direction[2]),
                             RAY_UNLIMITED, RAY_DIFFUSE, 0.5f);
    if (view->light->type == LIGHT_BACKGROUND) {
        return world_light_pdf(&view->scene, 0, ray.direction);
    }
    if (view->light->type == LIGHT_SUN) {
        return sun_light_intersect(view->light, ray.direction).pdf;
    }
    if (view->light->type != LIGHT_TRIANGLE) {
        return lamp_intersect(&view->scene, view->light, &ray).pdf;
    }
    const TriangleView seen =
        triangle_view(&view->scene, view->light, view->light->primitive, splat3(0), 0.5f);
    const float t = intersect_triangle(splat3(0), ray.direction, seen.corners).x;
    return t > 0 ? triangle_view_pdf(&seen, t) : 0;
}

static void assert_light_is_consistent(const char *text, float half_angle)
{
    CompiledScene compiled;
    compile_text(&compiled, "%s", text);
    assert_int_equal(compiled.params.lights.count, 1);
    View view = {kernel_view(&compiled), &compiled.lights.items[compiled.params.lights.only]};
    assert_follows_density(&(DirectionSampler){sample, density, &view, {0, 0, 1}, half_angle},
                           text);
    uint64_t seed = 1;
    int disagreements = 0;
    for (int i = 0; i < 1000; i++) {
        const float u = random_next(&seed);
        const LightSample made = light_sample(&view.scene, view.light, view.light->primitive,
                                              splat3(0), 0, 0.5f, vec2(u, random_next(&seed)));
        const float direction[3] = {made.direction.x, made.direction.y, made.direction.z};
        disagreements += made.pdf > 0 && fabs(density(&view, direction) / made.pdf - 1) > 1e-3f;
    }
    assert_in_range(disagreements, 0, 3); /* On an edge. */
    compiled_release(&compiled);
}

TEST(points_spots_and_suns)
{
    assert_light_is_consistent(LAMP("translate=\"0 0 2\"", "radius=\"1\""), 0.6f);
    assert_light_is_consistent(LAMP("translate=\"0 0 0.5\"", "radius=\"1\""), 0);
    assert_light_is_consistent(LAMP("translate=\"0 0 2\"", "radius=\"1\" is_sphere=\"false\""),
                               0.6f);
    assert_light_is_consistent(LAMP("translate=\"0 0 2\"", "light_type=\"spot\" radius=\"0.5\""),
                               0.3f);
    assert_light_is_consistent(LAMP("", "light_type=\"sun\" angle=\"0.2\""), 0.12f);
}

TEST(area_lights)
{
    assert_light_is_consistent(
        LAMP("translate=\"0.3 0.1 1\" rotate=\"20 1 1 0\"", "light_type=\"area\" sizeu=\"3\""),
        1.5f);
    assert_light_is_consistent(
        LAMP("translate=\"0 0 9\" rotate=\"30 1 1 0\"", "light_type=\"area\""), 0.1f);
    assert_light_is_consistent(
        LAMP("translate=\"0.3 0 1\"", "light_type=\"area\" sizeu=\"3\" ellipse=\"true\""), 1.3f);
    assert_light_is_consistent(
        LAMP("translate=\"0 0 5\"", "light_type=\"area\" sizeu=\"2\" ellipse=\"true\""), 0.25f);
    assert_light_is_consistent(
        LAMP("translate=\"1.4 0 1\"", "light_type=\"area\" sizeu=\"3\" spread=\"0.6\""), 0.5f);
}

TEST(triangles)
{
    assert_light_is_consistent(TRIANGLE("-1 -1 1  2 0 0.5  0 1 2"), 1.5f);
    assert_light_is_consistent(TRIANGLE("-1 -1 10  1 0 11  0 1 9"), 0.16f);
    assert_light_is_consistent(TRIANGLE("-9 -9 1  9 -9 1  0 9 1"), 0);
}

TEST(the_world)
{
    assert_light_is_consistent(SKY, 0);
}

/* The camera looks at a floor under a roof, so half of the sky is hidden from every point. */
#define SHELTER                                                                                  \
    "<transform translate=\"0 0 0.5\" rotate=\"180 1 0 0\"><camera/></transform>"                \
    "<mesh P=\"-1 -1 0 1 -1 0 1 1 0 -1 1 0  -99 -99 1 0 -99 1 0 99 1 -99 99 1\" nverts=\"4 4\" " \
    "verts=\"0 1 2 3 4 5 6 7\"/>"

TEST(the_guided_world_favours_what_is_in_view_and_leaves_nothing_out)
{
    assert_light_is_consistent(SKY SHELTER, 0);
    CompiledScene compiled;
    compile_text(&compiled, SKY SHELTER);
    const KernelScene scene = kernel_view(&compiled);
    const uint region = world_region(&scene, splat3(0));
    const float hidden = world_light_pdf(&scene, region, normalize3(vec3(-2, 0.1f, 1)));
    compiled.params.world.region_depth = 0;
    const float unguided = world_light_pdf(&scene, 0, normalize3(vec3(-2, 0.1f, 1)));
    assert_true(hidden > 0.02f * unguided && hidden < 0.3f * unguided);
    compiled_release(&compiled);
}

/* All of a face's points share one coordinate, and a cut there would part it from its survey. */
TEST(regions_are_not_cut_along_a_face)
{
    for (int turn = 0; turn < 4; turn++) {
        CompiledScene compiled;
        compile_text(&compiled,
                     SKY
                     "<transform rotate=\"%d 0 1 0\"><transform rotate=\"30 1 0 0\">"
                     "<transform translate=\"0 0 -3\"><camera/></transform></transform></transform>"
                     "<include src=\"" TESTS_DIR "/conformance/assets/cube.xml\"/>",
                     20 + 15 * turn);
        assert_true(compiled.region_splits.count > 8);
        for (size_t node = 1; node < compiled.region_splits.count; node++) {
            const float cut = compiled.region_splits.items[node].position;
            assert_true(fabs(fabs(cut) - compiled.bounds.high.x) > 1e-5f);
        }
        compiled_release(&compiled);
    }
}

#define SUNNY(elevation)                                                                   \
    "<background><sky_texture name=\"s\" sky_type=\"single_scattering\" sun_size=\"0.2\" " \
    "sun_rotation=\"-1.57\" sun_elevation=\"" elevation "\"/><background name=\"b\"/>"     \
    "<connect from=\"s color\" to=\"b color\"/>"                                           \
    "<connect from=\"b background\" to=\"output surface\"/></background>"

static float sun_share_at_origin(const char *text)
{
    assert_light_is_consistent(text, 0);
    CompiledScene compiled;
    compile_text(&compiled, "%s", text);
    const KernelScene scene = kernel_view(&compiled);
    const float share = sun_share_in(&scene, world_region(&scene, splat3(0)));
    compiled_release(&compiled);
    return share;
}

TEST(a_sky_s_sun_gets_most_samples_only_where_it_shines)
{
    assert_true(sun_share_at_origin(SUNNY("0.8")) > 0.8f);
    const float lit = sun_share_at_origin(SUNNY("2.34") SHELTER);
    const float shaded = sun_share_at_origin(SUNNY("0.8") SHELTER);
    assert_true(lit > 0.8f && shaded < 0.4f);
}

static char *many_lights(void)
{
    static char text[1 << 15];
    static const char *const types[] = {"point", "spot", "area", "point", "area", "sun"};
    uint64_t seed = 9;
    size_t used = 0;
    for (int i = 0; i < 60; i++) {
        const float x = 8 * random_next(&seed);
        const float y = 8 * random_next(&seed);
        used += (size_t)snprintf(text + used, sizeof text - used,
                                 "<transform translate=\"%g %g 2\" rotate=\"%d 1 2 0\"><light "
                                 "light_type=\"%s\" strength=\"%d 5 5\"/></transform>",
                                 x, y, 23 * i, types[i % (i < 12 ? 6 : 5)], i);
    }
    return text;
}

TEST(the_tree_chooses_lights_as_often_as_it_says_and_skips_none_that_shine)
{
    enum { DRAWS = 100000, MAX_LIGHTS = 128 };
    CompiledScene compiled;
    compile_text(&compiled, TRIANGLE("0 0 3 1 0 3 0 1 3") "<state shader=\"glow\">%s</state>",
                 many_lights());
    const KernelScene scene = kernel_view(&compiled);
    for (int place = 0; place < 4; place++) {
        const LightReceiver receiver =
            receiver_at(&scene, vec3(3 * place, 4, place), vec3(0, 0.6f, 0.8f), place == 2, 0);
        int chosen[MAX_LIGHTS] = {0};
        for (int i = 0; i < DRAWS; i++) {
            const LightChoice choice = choose_light(&scene, receiver, ((float)i + 0.5f) / DRAWS);
            if (choice.probability > 0 && !chosen[choice.light]++) {
                assert_near(choice.probability / light_probability(&scene, receiver, choice.light),
                            1, 1e-4);
            }
        }
        for (uint i = 0; i < compiled.lights.count; i++) {
            const LightData *light = &compiled.lights.items[i];
            if (light->type != LIGHT_BACKGROUND) {
                const LightSample made = light_sample(&scene, light, light->primitive,
                                                      receiver.position, 0, 0.5f, vec2(0.3f, 0.6f));
                assert_near((double)chosen[i] / DRAWS, light_probability(&scene, receiver, i),
                            2e-4);
                assert_true(made.pdf == 0 || is_zero3(made.radiance) ||
                            light_probability(&scene, receiver, i) > 0);
            }
        }
    }
    compiled_release(&compiled);
}

TEST(a_glossy_point_favours_the_lights_that_it_mirrors)
{
    CompiledScene compiled;
    compile_text(&compiled,
                 GLOW "<state shader=\"glow\">%s<transform translate=\"-9 4 9\">"
                      "<light strength=\"20 20 20\"/></transform></state>",
                 many_lights());
    const KernelScene scene = kernel_view(&compiled);
    const uint mirrored = (uint)compiled.lights.count - 1;
    const LightReceiver matte = receiver_at(&scene, vec3(0, 4, 0), vec3(0, 0, 1), false, 0);
    const PackedGloss gloss = {pack_normal(0, 0, 1), pack_normal(1, 0, 1), 0.05f, 0.75f};
    assert_true(light_probability(&scene, receiver_with_gloss(&scene, matte, gloss), mirrored) >
                5 * light_probability(&scene, matte, mirrored));
    compiled_release(&compiled);
}

/* Two triangles lie alike about the point, and the shader's strength is 1 on one and 9 on the
 * other. */
TEST(triangles_are_chosen_by_what_their_shader_gives)
{
    CompiledScene compiled;
    compile_text(
        &compiled,
        "<shader name=\"s\"><attribute name=\"a\" attribute=\"level\"/><emission name=\"e\"/>"
        "<connect from=\"a fac\" to=\"e strength\"/><connect from=\"e emission\" "
        "to=\"output surface\"/></shader><state shader=\"s\"><mesh nverts=\"3 3\" "
        "P=\"1 0 3 2 0 3 1 1 3 -1 0 3 -2 0 3 -1 -1 3\" verts=\"0 1 2 3 4 5\"><attribute "
        "name=\"level\" domain=\"face\" components=\"1\" values=\"1 9\"/></mesh></state>");
    const KernelScene scene = kernel_view(&compiled);
    const LightReceiver receiver = receiver_at(&scene, splat3(0), vec3(0, 0, 1), false, 0);
    assert_near(light_probability(&scene, receiver, (uint)compiled.lights.count - 1), 0.86, 0.01);
    compiled_release(&compiled);
}

TEST(a_lamp_whose_shader_varies_is_not_starved)
{
    CompiledScene compiled;
    compile_text(&compiled, "<shader name=\"far\"><light_falloff name=\"f\"/><emission name=\"e\"/>"
                            "<connect from=\"f constant\" to=\"e strength\"/><connect from=\"e "
                            "emission\" to=\"output surface\"/></shader>"
                            "<transform translate=\"0 0 9\"><light strength=\"1e6 1e6 "
                            "1e6\"/><state shader=\"far\"><light/></state></transform>");
    const KernelScene scene = kernel_view(&compiled);
    const LightReceiver receiver = receiver_at(&scene, splat3(0), vec3(0, 0, 1), false, 0);
    assert_near(light_probability(&scene, receiver, (uint)compiled.lights.count - 1), 0.25, 0.01);
    compiled_release(&compiled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_spots_and_suns),
        cmocka_unit_test(area_lights),
        cmocka_unit_test(triangles),
        cmocka_unit_test(the_world),
        cmocka_unit_test(a_glossy_point_favours_the_lights_that_it_mirrors),
        cmocka_unit_test(triangles_are_chosen_by_what_their_shader_gives),
        cmocka_unit_test(a_lamp_whose_shader_varies_is_not_starved),
        cmocka_unit_test(the_guided_world_favours_what_is_in_view_and_leaves_nothing_out),
        cmocka_unit_test(regions_are_not_cut_along_a_face),
        cmocka_unit_test(a_sky_s_sun_gets_most_samples_only_where_it_shines),
        cmocka_unit_test(the_tree_chooses_lights_as_often_as_it_says_and_skips_none_that_shine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Which shaders are cut-outs, and a traversal through many against stopping at each in turn. */
#include "compiled/kernel_view.h"
#include "kernel/bvh/trace.h"
#include "kernel/math/warp.h"
#include "kernel/native/stream.h"
#include "kernel/shader/texture.h"
#include "support/compiling.h"
#include "support/test.h"

#include <stdio.h>

#define ASSETS TESTS_DIR "/conformance/assets/"
#define IMAGE "<image_texture name=\"t\" filename=\"" ASSETS "alpha.png\"/>"
#define LINK(from, to) "<connect from=\"" from "\" to=\"" to "\"/>"
#define MIX(color, other)                                                       \
    "<transparent_bsdf name=\"c\" color=\"" color "\"/><" other " name=\"d\"/>" \
    "<mix_closure name=\"m\"/>" LINK("c bsdf", "m closure1") LINK("t alpha", "m fac")
#define LEAF IMAGE MIX("1 1 1", "diffuse_bsdf") LINK("d bsdf", "m closure2")
#define OUTPUT(from) LINK(from, "output surface")
#define SCENE(nodes) "<shader name=\"s\">" nodes "</shader><state shader=\"s\">%s</state>"
#define QUAD "<include src=\"" ASSETS "quad.xml\"/>"

static bool has_cutouts(const char *nodes)
{
    CompiledScene compiled;
    compile_text(&compiled, SCENE("%s"), nodes, QUAD);
    const bool has = compiled.needs.features & FEATURE_CUTOUTS;
    compiled_release(&compiled);
    return has;
}

TEST(only_grey_transparency_from_one_channel_is_a_cutout)
{
    assert_true(has_cutouts(LEAF OUTPUT("m closure")));
    assert_true(has_cutouts(
        IMAGE "<principled_bsdf name=\"p\"/>"
              "<math name=\"g\" math_type=\"greater_than\"/>" LINK("t alpha", "g value1")
                  LINK("g value", "p alpha") LINK("t color", "p base_color") OUTPUT("p bsdf")));
    assert_false(has_cutouts(IMAGE MIX("1 0.5 1", "diffuse_bsdf") OUTPUT("m closure")));
    assert_false(has_cutouts(IMAGE MIX("1 1 1", "emission") LINK("d emission", "m closure2")
                                 OUTPUT("m closure")));
    assert_false(has_cutouts(LEAF "<add_closure name=\"a\"/>" LINK("m closure", "a closure1")
                                 LINK("d bsdf", "a closure2") OUTPUT("a closure")));
    assert_false(has_cutouts(LEAF "<geometry name=\"g\"/>" LINK("g position", "t vector")
                                 OUTPUT("m closure")));
}

/* Large cards that cross one another, so that spatial splits list each several times. */
static const char *many_cards(void)
{
    static char text[1 << 17];
    uint64_t seed = 3;
    size_t used = 0;
    for (int i = 0; i < 300; i++) {
        float place[3];
        for (int axis = 0; axis < 3; axis++) {
            place[axis] = 12 * random_next(&seed) - 6;
        }
        used += (size_t)snprintf(text + used, sizeof text - used,
                                 "<transform translate=\"%g %g %g\" rotate=\"%d 1 %d 3\">" QUAD
                                 "</transform>",
                                 place[0], place[1], place[2], 37 * i, i % 7 - 3);
    }
    return text;
}

/* The test's shader maps (u, v) to (2u + 0.25, 3v). */
static float transparency_at(const KernelScene *scene, Hit hit)
{
    const float2 uv = triangle_uv(scene, hit.object, hit.primitive, hit.u, hit.v);
    return 1 - texture_bilinear(scene, scene->textures[0], uv * vec2(2, 3) + vec2(0.25f, 0), 0).w;
}

static Hit closest_by_steps(const KernelScene *scene, Ray ray)
{
    const uint allowed = min(ray.crossings, (uint)MAX_CROSSINGS);
    ray.crossings = 0;
    for (uint crossed = 0;; crossed++) {
        Hit hit = trace_closest(scene, &ray);
        if (hit.primitive == NONE || crossed == allowed || transparency_at(scene, hit) < 1) {
            hit.crossed = crossed;
            return hit;
        }
        ray_skip_hit(&ray, hit);
    }
}

static float transmittance_by_steps(const KernelScene *scene, Ray ray)
{
    const uint allowed = ray.crossings;
    ray.crossings = 0;
    float passed = 1;
    uint crossed = 0;
    for (Hit hit = trace_closest(scene, &ray); hit.primitive != NONE;
         hit = trace_closest(scene, &ray)) {
        passed *= crossed++ < allowed ? transparency_at(scene, hit) : 0;
        ray_skip_hit(&ray, hit);
    }
    return passed;
}

/* As the split kernel does, which reads a cut-out's texels only every few steps. */
static Hit trace_deferring(const KernelScene *scene, const Ray *ray, bool shadow)
{
    uint stack[TRAVERSAL_WORDS];
    Traversal traversal = traversal_begin(scene, ray, stack);
    while (traversal.next != TRAVERSAL_DONE) {
        for (int step = 0; step < 6 && traversal.next != TRAVERSAL_DONE; step++) {
            traversal_step(scene, ray, &traversal, shadow, DEFER_CUTOUTS);
        }
        traversal_test_deferred_hit(scene, ray, &traversal, shadow);
    }
    return traversal_result(scene, &traversal, shadow);
}

enum { ALONE, STREAMED, DEFERRING, WAYS };

static Hit trace_by(const KernelScene *scene, const Ray *ray, bool shadow, int way)
{
    Hit hit =
        way == DEFERRING ? trace_deferring(scene, ray, shadow) : trace_ray(scene, ray, shadow);
    if (way == STREAMED) {
        trace_stream(scene, &ray, 1, &hit, shadow);
    }
    return hit;
}

TEST(one_traversal_crosses_cutouts_as_stopping_at_each_would)
{
    CompiledScene compiled;
    compile_text(&compiled,
                 SCENE(LEAF "<texture_coordinate name=\"x\"/>"
                            "<mapping name=\"p\" location=\"0.25 0 0\" scale=\"2 3 1\"/>" LINK(
                                "x UV", "p vector") LINK("p vector", "t vector")
                                OUTPUT("m closure")),
                 many_cards());
    assert_true(compiled.needs.features & FEATURE_CUTOUTS);
    assert_true(compiled.bvh_primitives.count > compiled.primitives.count);
    const KernelScene scene = kernel_view(&compiled);
    uint64_t seed = 9;
    int different = 0;
    int exhausted = 0;
    int dimmed = 0;
    for (int i = 0; i < 20000; i++) {
        const float u = random_next(&seed);
        const float3 direction = warp_cap(vec2(u, random_next(&seed)), 2);
        Ray ray = ray_from(direction.yzx * 4, direction, 9, RAY_DIFFUSE, 0.5f);
        ray.crossings = i % 3 == 2 ? 8 : 1 + i % 3;
        const Hit wanted = closest_by_steps(&scene, ray);
        const Hit hit = trace_by(&scene, &ray, false, i / 3 % WAYS);
        const float passed = transmittance_by_steps(&scene, ray);
        const Hit blocker = trace_by(&scene, &ray, true, i / 3 % WAYS);
        different += hit.crossed != wanted.crossed || fabs(hit.t - wanted.t) > 1e-3f ||
                     fabs((blocker.primitive == NONE ? 1 - blocker.absorbed : 0) - passed) > 1e-2f;
        exhausted += wanted.crossed == ray.crossings;
        dimmed += passed > 0.01f && passed < 0.99f;
    }
    assert_in_range(exhausted, 100, 10000);
    assert_in_range(dimmed, 20, 20000);
    assert_in_range(different, 0, 4); /* Rays that graze an edge, or a texel's. */
    compiled_release(&compiled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_grey_transparency_from_one_channel_is_a_cutout),
        cmocka_unit_test(one_traversal_crosses_cutouts_as_stopping_at_each_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

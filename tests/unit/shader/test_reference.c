/* Nodes against Cycles' own results, which tests/reference/measure_nodes.py records. */
#include "base/file.h"
#include "scene/number.h"
#include "shader/sketch.h"

#include <string.h>

enum { POINTS = 8 };

/* Of the largest channel, or of 1. Tables that are sampled or fitted in other ways than Cycles'
 * get more; the Magic texture and tangents magnify rounding. */
static float tolerance_of(const char *description)
{
    static const struct {
        const char *type;
        float tolerance;
    } looser[] = {{"sky_texture sky_type=hosek_wilkie", 0.02f},
                  {"sky_texture", 0.01f},
                  {"blackbody", 0.005f},

                  {"magic_texture", 0.002f},
                  {"environment_texture", 0.002f}};
    for (size_t i = 0; i < COUNT_OF(looser); i++) {
        if (strncmp(description, looser[i].type, strlen(looser[i].type)) == 0) {
            return looser[i].tolerance;
        }
    }
    return 3e-4f;
}

static float largest(Vec3 v)
{
    return fmaxf(fabsf(v.x), fmaxf(fabsf(v.y), fabsf(v.z)));
}

static bool agrees(char *description, const Probe *probes, const Vec3 *expected)
{
    char *output = strrchr(description, ' ');
    *output++ = 0;
    Sketch sketch;
    sketch_open(&sketch);
    sketch_link(&sketch, sketch_add(&sketch, "%s", description), output, OUTPUT_NODE, "surface");
    assert_ok(sketch_compile(&sketch), &sketch.error);
    bool ok = true;
    for (int i = 0; i < POINTS && ok; i++) {
        const Vec3 ours = sketch_run(&sketch, SKETCH_SURFACE, probes[i]).emission;
        const float error = vec3_length(vec3_subtract(ours, expected[i]));
        ok = error <= tolerance_of(description) * fmaxf(largest(expected[i]), 1);
        if (!ok) {
            print_error("%s %s, at point %d: %g %g %g, but Cycles has %g %g %g\n", description,
                        output, i, (double)ours.x, (double)ours.y, (double)ours.z,
                        (double)expected[i].x, (double)expected[i].y, (double)expected[i].z);
        }
    }
    sketch_close(&sketch);
    return ok;
}

TEST(every_case_agrees_with_cycles)
{
    Error error;
    ByteArray file = {0};
    assert_ok(file_read(TESTS_DIR "/reference/nodes.txt", &file, &error), &error);
    char *rest = NULL;
    Probe probes[POINTS];
    assert_ok(parse_numbers(strtok_r((char *)file.items, "\n", &rest), (float *)probes,
                            (size_t)9 * POINTS, &error),
              &error);
    int cases = 0;
    int failures = 0;
    for (char *line = strtok_r(NULL, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        Vec3 expected[POINTS];
        assert_ok(parse_numbers(strtok_r(NULL, "\n", &rest), (float *)expected, (size_t)3 * POINTS,
                                &error),
                  &error);
        failures += !agrees(line, probes, expected);
        cases++;
    }
    ARRAY_FREE(&file);
    assert_true(cases > 400);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_agrees_with_cycles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

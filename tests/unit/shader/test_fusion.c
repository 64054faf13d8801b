/* The specialised and fused forms of textures against their general ones. */
#include "kernel/data/instructions.h"
#include "shader/sketch.h"

enum { POINTS = 400 };

static bool has_op(const Sketch *sketch, uint32_t opcode)
{
    return op_set_has(&sketch->compiled.needs.op_sets[OPS_BASIC_SURFACE], opcode) ||
           op_set_has(&sketch->compiled.needs.op_sets[OPS_NODES], opcode);
}

/* Spread evenly over several cells on both sides of zero. */
static Vec3 point_at(int index)
{
    const double i = index;
    return (Vec3){(float)(fmod(i * 0.8191725, 1) * 6 - 3), (float)(fmod(i * 0.6710436, 1) * 6 - 3),
                  (float)(fmod(i * 0.5497005, 1) * 6 - 3)};
}

static void show(Sketch *sketch, size_t node, const char *output)
{
    sketch_link(sketch, node, output, OUTPUT_NODE, "surface");
    assert_ok(sketch_compile(sketch), &sketch->error);
}

static Vec3 value_at(const Sketch *sketch, Vec3 position)
{
    return sketch_run(sketch, SKETCH_SURFACE, (Probe){position, {0, 0, 1}, {0, 0, 1}}).emission;
}

/* `texture` ends with the input to link. The sketch's footprint is 0.01 wide, and its sides run
 * along the diagonals. */
static void check_bump(const char *texture, const char *output, uint32_t opcode, float width)
{
    Sketch s;
    sketch_open(&s);
    const size_t warp = sketch_add(&s, "vector_math math_type=scale scale=1.5 vector1=@a");
    const size_t node = sketch_add(&s, "%s=@%zu:vector", texture, warp);
    show(&s, sketch_add(&s, "math value1=@%zu:%s value2=0", node, output), "value");
    const float step = 0.01f * width;
    const Vec3 x = {0.70710678f, -0.70710678f, 0};
    const Vec3 y = {0.70710678f, 0.70710678f, 0};
    Vec3 expected[POINTS];
    for (int i = 0; i < POINTS; i++) {
        const Vec3 p = point_at(i);
        const float center = value_at(&s, p).x;
        const float rise_x = value_at(&s, vec3_add(p, vec3_scale(x, step))).x - center;
        const float rise_y = value_at(&s, vec3_add(p, vec3_scale(y, step))).x - center;
        const Vec3 rise = vec3_add(vec3_scale(x, rise_x), vec3_scale(y, rise_y));
        expected[i] = vec3_normalize(vec3_add((Vec3){0, 0, 1}, vec3_scale(rise, -0.05f / step)));
    }
    show(&s,
         sketch_add(&s, "bump distance=0.05 filter_width=%g height=@%zu:%s", (double)width, node,
                    output),
         "normal");
    assert_true(has_op(&s, opcode));
    float mean = 0;
    for (int i = 0; i < POINTS; i++) {
        const float error = vec3_length(vec3_subtract(value_at(&s, point_at(i)), expected[i]));
        assert_near(error, 0, 0.02);
        mean += error / POINTS;
    }
    assert_near(mean, 0, 5e-4);
    sketch_close(&s);
}

/* The widths put the samples within a cell, round its walls, and cells apart. */
TEST(a_fused_bump_has_the_slope_of_three_evaluations)
{
    static const struct {
        const char *texture, *output;
        uint32_t opcode;
    } cases[] = {
        {"noise_texture detail=6.5 vector", "fac", OP_BUMP_NOISE},
        {"noise_texture detail=2 distortion=0.7 vector", "color", OP_BUMP_NOISE},
        {"noise_texture type=ridged_multifractal detail=3 offset=0.7 vector", "fac", OP_BUMP_NOISE},
        {"noise_texture type=hybrid_multifractal detail=2.5 offset=0.7 vector", "fac",
         OP_BUMP_NOISE},
        {"wave_texture wave_type=rings distortion=3 detail_scale=2 vector", "color", OP_BUMP_WAVE},
        {"voronoi_texture detail=1.5 use_normalize=true vector", "distance", OP_BUMP_VORONOI},
        {"voronoi_texture feature=smooth_f1 smoothness=0.6 vector", "distance", OP_BUMP_VORONOI},
        {"voronoi_texture feature=distance_to_edge detail=1 vector", "distance", OP_BUMP_VORONOI},
        {"mapping rotation=1,2,3 vector", "vector", OP_BUMP_AFFINE},
        {"vector_transform transform_type=point convert_to=object vector", "vector",
         OP_BUMP_TO_OBJECT},
        {"math math_type=subtract use_clamp=true value1=@x value2", "value", OP_BUMP_MATH},
        {"math math_type=multiply value1=@x value2", "value", OP_BUMP_MATH},
        {"math math_type=multiply_add value1=@x value2=@y value3", "value", OP_BUMP_MATH},
        {"rgb_ramp ramp=0,0,0,1,1,1,0.2,0.2,0.2 fac", "color", OP_BUMP_RAMP},
        {"mix_color fac=0.3 a=@a b", "result", OP_BUMP_MIX},
        {"mix_color blend_type=add fac=0.3 a=@a b", "result", OP_BUMP_MIX},
        {"mix_color blend_type=linear_light fac=0.3 a=@a b", "result", OP_BUMP_MIX}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_bump(cases[i].texture, cases[i].output, cases[i].opcode, 0.1f);
        check_bump(cases[i].texture, cases[i].output, cases[i].opcode, 1.5f);
        check_bump(cases[i].texture, cases[i].output, cases[i].opcode, 30);
    }
}

/* Reading the colour needs the general instruction, and Minkowski's metric its general search. */
static void check_voronoi(const char *settings)
{
    Sketch s;
    sketch_open(&s);
    const size_t quick = sketch_add(&s, "voronoi_texture vector=@a %s", settings);
    const size_t general =
        sketch_add(&s, "voronoi_texture vector=@a metric=minkowski exponent=2 %s", settings);
    show(&s,
         sketch_add(&s, "combine_xyz x=@%zu:distance y=@%zu:distance z=@%zu:color", quick, general,
                    general),
         "vector");
    assert_true(has_op(&s, OP_VORONOI_DISTANCE) && has_op(&s, OP_VORONOI_TEXTURE));
    for (int i = 0; i < POINTS; i++) {
        const Vec3 both = value_at(&s, point_at(i));
        assert_near(both.x, both.y, 2e-5);
    }
    sketch_close(&s);
}

TEST(skipping_rows_of_sites_changes_no_distance)
{
    check_voronoi("feature=f1");
    check_voronoi("feature=f1 randomness=0.3 detail=2.3 use_normalize=true");
    check_voronoi("feature=smooth_f1 smoothness=1");
    check_voronoi("feature=smooth_f1 smoothness=0.1 randomness=0.7");
    check_voronoi("feature=distance_to_edge");
    check_voronoi("feature=distance_to_edge randomness=0.2 detail=1.5 use_normalize=true");
}

/* A scene may link a bump's samples itself, and one may even depend on another. */
static void samples_that_depend_on_each_other_stay_apart(void **state)
{
    Sketch *s = *state;
    const size_t center = sketch_add(s, "noise_texture vector=@a");
    const size_t x = sketch_add(s, "noise_texture vector=@%zu:color", center);
    const size_t y = sketch_add(s, "noise_texture vector=@%zu:color", x);
    show(s,
         sketch_add(s, "bump sample_center=@%zu:fac sample_x=@%zu:fac sample_y=@%zu:fac", center, x,
                    y),
         "normal");
    assert_false(has_op(s, OP_BUMP_NOISE));
    assert_near(vec3_length(value_at(s, point_at(1))), 1, 1e-5);
}

static void a_texture_that_also_gives_colour_runs_once(void **state)
{
    Sketch *s = *state;
    const size_t noise = sketch_add(s, "noise_texture vector=@a");
    const size_t bump = sketch_add(s, "bump height=@%zu:fac", noise);
    show(s, sketch_add(s, "diffuse_bsdf color=@%zu:color normal=@%zu:normal", noise, bump), "BSDF");
    assert_true(has_op(s, OP_BUMP_NOISE));
    assert_false(has_op(s, OP_NOISE_TEXTURE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fused_bump_has_the_slope_of_three_evaluations),
        cmocka_unit_test(skipping_rows_of_sites_changes_no_distance),
        WITH_SKETCH(samples_that_depend_on_each_other_stay_apart),
        WITH_SKETCH(a_texture_that_also_gives_colour_runs_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The compiler's algebra: programs get shorter, and their values stay. */
#include "shader/sketch.h"

/* The Geometry node's position, and the emission that shows the result. */
enum { BARE_LENGTH = 2 };

static const Vec3 place = {-0.5f, 0.25f, 2};

static void check_node(const char *node, const char *output, size_t instructions, Vec3 expected)
{
    Sketch s;
    sketch_open(&s);
    assert_color(sketch_value(&s, sketch_add(&s, "%s", node), output, place), expected.x,
                 expected.y, expected.z);
    assert_int_equal(sketch_length(&s, SKETCH_SURFACE), BARE_LENGTH + instructions);
    sketch_close(&s);
}

static void check_math(const char *node, size_t instructions, float expected)
{
    check_node(node, "value", instructions, (Vec3){expected, expected, expected});
}

TEST(controls_that_are_left_alone_add_no_instruction)
{
    check_math("math math_type=add value1=0 value2=@z", 0, 2);
    check_math("math math_type=divide value1=@z value2=1", 0, 2);
    check_math("math math_type=multiply_add value1=@x value2=0 value3=@y", 0, 0.25f);
    check_node("mix_color blend_type=overlay fac=0 a=@a b=@c", "result", 0, place);
    check_node("mix_vector fac=1 a=@c b=@a", "result", 0, place);
    check_node("rgb_curves curves=0,0,0,0.5,0.5,0.5,1,1,1 fac=1 value=@a", "value", 0, place);
}

TEST(what_only_looks_like_them_stays)
{
    check_math("math math_type=subtract value1=0 value2=@z", 1, -2);
    check_math("math math_type=divide value1=1 value2=@z", 1, 0.5f);
    check_math("math math_type=multiply value1=@z value2=1 use_clamp=true", 1, 1);
    check_node("mix_color blend_type=burn fac=0 a=@a", "result", 1, (Vec3){0, 0.25f, 1});
    check_node("rgb_curves curves=0,0,0,1,1,1 extrapolate=false fac=1 value=@a", "value", 1,
               (Vec3){0, 0.25f, 1});
}

TEST(small_powers_keep_their_signs)
{
    check_math("math math_type=power value1=@x value2=2", 1, 0.25f);
    check_math("math math_type=power value1=@x value2=3", 2, -0.125f);
    check_math("math math_type=power value1=@x value2=4", 2, 0.0625f);
    check_math("math math_type=power value1=@x value2=0.5", 1, 0);
    check_math("math math_type=power value1=@z value2=3 use_clamp=true", 2, 1);
}

static void mappings_in_a_row_are_one_map(void **state)
{
    Sketch *s = *state;
    const size_t first = sketch_add(s, "mapping vector=@a location=1,0,0 scale=2,2,2");
    const size_t second =
        sketch_add(s, "mapping vector=@%zu:vector rotation=0,0,1.5707963 location=0,0,1", first);
    assert_color(sketch_value(s, second, "vector", place), -0.5, 0, 5);
    assert_int_equal(sketch_length(s, SKETCH_SURFACE), BARE_LENGTH + 1);
}

static void a_grey_ramp_is_one_number(void **state)
{
    Sketch *s = *state;
    const size_t ramp = sketch_add(s, "rgb_ramp ramp=1,1,1,0,0,0 fac=@y");
    const size_t doubled =
        sketch_add(s, "math math_type=multiply value1=@%zu:color value2=2", ramp);
    assert_color(sketch_value(s, doubled, "value", place), 1.5, 1.5, 1.5);
    assert_int_equal(sketch_length(s, SKETCH_SURFACE), BARE_LENGTH + 2);
    assert_int_equal(s->compiled.needs.node_values, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_that_are_left_alone_add_no_instruction),
        cmocka_unit_test(what_only_looks_like_them_stays),
        cmocka_unit_test(small_powers_keep_their_signs), WITH_SKETCH(mappings_in_a_row_are_one_map),
        WITH_SKETCH(a_grey_ramp_is_one_number)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

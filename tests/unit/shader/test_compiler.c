/* What the compiler makes of whole graphs. */
#include "kernel/data/instructions.h"
#include "shader/sketch.h"

static const Probe probe = {{0.25f, 0.5f, 2}, {0, 0, 1}, {0, 0, 1}};

static void finish(Sketch *sketch, size_t node, const char *output)
{
    sketch_link(sketch, node, output, OUTPUT_NODE, "surface");
    assert_ok(sketch_compile(sketch), &sketch->error);
}

static const OpSet *ops(const Sketch *sketch, OpSetKind kind)
{
    return &sketch->compiled.needs.op_sets[kind];
}

static void a_plain_material_is_one_instruction(void **state)
{
    Sketch *s = *state;
    sketch_add(s, "noise_texture");
    finish(s, sketch_add(s, "principled_bsdf"), "BSDF");
    assert_int_equal(sketch_length(s, SKETCH_SURFACE), 1);
    assert_int_equal(sketch_length(s, SKETCH_OPACITY), 0);
    assert_int_equal(s->compiled.needs.features, 0);
    assert_int_equal(s->compiled.needs.lobes, 2);
    assert_int_equal(sketch_run(s, SKETCH_SURFACE, probe).lobes, 2);
    assert_int_equal(s->summaries.shaders.items[SHADER_DEFAULT_BACKGROUND].attributes.count, 0);
}

static void a_textured_material_is_two(void **state)
{
    Sketch *s = *state;
    const size_t coordinates = sketch_add(s, "texture_coordinate");
    const size_t image = sketch_add(
        s, "image_texture filename=conformance/assets/chart.png vector=@%zu:UV", coordinates);
    finish(s, sketch_add(s, "principled_bsdf base_color=@%zu:color coat_tint=@a", image), "BSDF");
    assert_int_equal(sketch_length(s, SKETCH_SURFACE), 2);
    assert_int_equal(ops(s, OPS_BASIC_SURFACE)->stack_slots, 3);
    const UintArray *attributes = &s->summaries.shaders.items[SHADER_DEFAULT_BACKGROUND].attributes;
    assert_int_equal(attributes->count, 1);
    assert_int_equal(attributes->items[0], ATTR_UV);
}

static void constants_fold_into_exact_emission(void **state)
{
    Sketch *s = *state;
    const size_t power = sketch_add(s, "math math_type=power value1=2 value2=3");
    finish(s, sketch_add(s, "emission color=1,0.5,0 strength=@%zu:value", power), "emission");
    assert_int_equal(sketch_length(s, SKETCH_SURFACE), 1);
    assert_true(sketch_data(s)->flags & SHADER_CONSTANT_EMISSION);
    assert_true(sketch_data(s)->flags & SHADER_LIGHTS_BACK);
    assert_near(sketch_data(s)->emission.y, 4, 1e-6);
    assert_color(sketch_run(s, SKETCH_OPACITY, probe).emission, 8, 4, 0);
}

static void a_falloff_lends_its_strength_to_the_estimate(void **state)
{
    Sketch *s = *state;
    const size_t falloff = sketch_add(s, "light_falloff strength=40");
    finish(s, sketch_add(s, "emission color=1,0.5,0 strength=@%zu:linear", falloff), "emission");
    assert_near(sketch_data(s)->emission.y, 20, 1e-6);
    assert_false(sketch_data(s)->flags & SHADER_CONSTANT_EMISSION);
}

static void duplicates_merge(void **state)
{
    Sketch *s = *state;
    const size_t first = sketch_add(s, "math math_type=sine value1=@x");
    const size_t second = sketch_add(s, "math math_type=sine value1=@x");
    const size_t sum = sketch_add(s, "math value1=@%zu:value value2=@%zu:value", first, second);
    assert_near(sketch_value(s, sum, "value", probe.a).x, 2 * sin(0.25), 1e-6);
    assert_int_equal(sketch_length(s, SKETCH_SURFACE), 4);
    assert_false(sketch_data(s)->flags & SHADER_CONSTANT_EMISSION);
}

static void colours_and_vectors_convert_differently(void **state)
{
    Sketch *s = *state;
    const size_t color = sketch_add(s, "combine_color r=@x g=@y b=@z");
    const size_t from_color = sketch_add(s, "math value1=@%zu:color value2=0", color);
    const size_t from_vector = sketch_add(s, "math value1=@a value2=0");
    assert_near(sketch_value(s, from_color, "value", (Vec3){0, 3, 0}).z, 3 * 0.7151522, 1e-6);
    assert_near(sketch_value(s, from_vector, "value", (Vec3){0, 3, 0}).z, 1, 1e-6);
}

/* The first and last closures share a value, which must be made whichever of them is skipped. */
static void branches_of_no_weight_are_skipped(void **state)
{
    Sketch *s = *state;
    const size_t shared = sketch_add(s, "math math_type=multiply value1=@z value2=3");
    const size_t own = sketch_add(s, "math value1=@%zu:value value2=1", shared);
    const size_t red = sketch_add(s, "emission color=1,0,0 strength=@%zu:value", own);
    const size_t green = sketch_add(s, "emission color=0,1,0 strength=1");
    const size_t blue = sketch_add(s, "emission color=0,0,1 strength=@%zu:value", shared);
    const size_t inner = sketch_add(
        s, "mix_closure fac=@y closure1=@%zu:emission closure2=@%zu:emission", green, blue);
    finish(s,
           sketch_add(s, "mix_closure fac=@x closure1=@%zu:emission closure2=@%zu:closure", red,
                      inner),
           "closure");
    assert_true(op_set_has(ops(s, OPS_BASIC_SURFACE), OP_SKIP));
    for (int i = 0; i < 9; i++) {
        const int row = i / 3;
        const Probe at = {{0.5f * (float)(i % 3), 0.5f * (float)row, 2}, probe.b, probe.c};
        assert_color(sketch_run(s, SKETCH_SURFACE, at).emission, 7 * (1 - at.a.x),
                     at.a.x * (1 - at.a.y), 6 * at.a.x * at.a.y);
    }
}

static void a_constant_mix_drops_a_branch_and_its_pictures(void **state)
{
    Sketch *s = *state;
    const size_t image = sketch_add(s, "image_texture filename=/nowhere.png");
    const size_t glass = sketch_add(s, "glass_bsdf color=@%zu:color", image);
    const size_t matte = sketch_add(s, "diffuse_bsdf");
    finish(s,
           sketch_add(s, "mix_closure fac=1 closure1=@%zu:BSDF closure2=@%zu:BSDF", glass, matte),
           "closure");
    assert_int_equal(sketch_length(s, SKETCH_SURFACE), 1);
    assert_int_equal(s->compiled.needs.features, 0);
    assert_string_equal(s->warning, "");
}

/* As a tree, this would have 2^60 leaves. */
static void a_closure_reached_in_many_ways_is_built_once(void **state)
{
    Sketch *s = *state;
    size_t node = sketch_add(s, "diffuse_bsdf color=0.2,0.4,0.6");
    node = sketch_add(s, "add_closure closure1=@%zu:BSDF", node);
    for (int i = 0; i < 60; i++) {
        node = sketch_add(s, "mix_closure fac=@x closure1=@%zu:closure closure2=@%zu:closure", node,
                          node);
    }
    finish(s, node, "closure");
    assert_int_equal(s->compiled.needs.lobes, 1);
    assert_color(sketch_run(s, SKETCH_SURFACE, probe).lobe_weights, 0.2, 0.4, 0.6);
}

static void deeply_nested_mixes_add_up(void **state)
{
    Sketch *s = *state;
    size_t node = sketch_add(s, "add_closure");
    double expected = 0;
    for (int i = 0; i < 100; i++) {
        const size_t value = sketch_add(s, "math value1=@z value2=%d", i);
        node = sketch_add(s, "mix_closure fac=@x closure1=@%zu:closure closure2=@%zu:value", node,
                          value);
        expected = 0.99 * expected + 0.01 * (2 + i);
    }
    assert_near(sketch_value(s, node, "closure", (Vec3){0.01f, 0, 2}).x, expected, 1e-3);
}

static void a_huge_graph_needs_a_small_stack(void **state)
{
    enum { TERMS = 20000 };
    Sketch *s = *state;
    size_t sum = sketch_add(s, "value");
    for (int i = 0; i < TERMS; i++) {
        const size_t term = sketch_add(s, "math math_type=greater_than value1=@x value2=%d", i);
        sum = sketch_add(s, "math value1=@%zu:value value2=@%zu:value", term, sum);
    }
    assert_near(sketch_value(s, sum, "value", (Vec3){1234.5f, 0, 0}).x, 1235, 0);
    assert_in_range(ops(s, OPS_NODES)->stack_slots, 1, 5);
}

/* One chain makes every value, and another then reads them all again. */
static void too_many_live_values_are_refused(void **state)
{
    Sketch *s = *state;
    size_t last = sketch_add(s, "math value1=@x");
    const size_t first = last;
    for (int i = 0; i < STACK_SLOT_LIMIT + 8; i++) {
        last = sketch_add(s, "math value1=@%zu:value", last);
    }
    size_t sum = last;
    for (size_t i = first; i < last; i++) {
        sum = sketch_add(s, "math value1=@%zu:value value2=@%zu:value", sum, i);
    }
    sketch_link(s, sum, "value", OUTPUT_NODE, "surface");
    assert_false(sketch_compile(s));
    assert_contains(s->error.message, "more than 1024 numbers");
}

static void a_loop_is_named(void **state)
{
    Sketch *s = *state;
    const size_t first = sketch_add(s, "math");
    const size_t second = sketch_add(s, "math value1=@%zu:value", first);
    sketch_link(s, second, "value", first, "value2");
    sketch_link(s, second, "value", OUTPUT_NODE, "surface");
    assert_false(sketch_compile(s));
    assert_string_equal(
        s->error.message,
        "sketch.xml:7: the math node \"n4\": its links form a loop: n4 -> n3 -> n4");
}

static void bad_links_are_refused(void **state)
{
    Sketch *s = *state;
    const size_t matte = sketch_add(s, "diffuse_bsdf");
    const size_t math = sketch_add(s, "math");
    ShaderGraph *graph = &s->shader->graph;
    assert_false(graph_connect(graph, matte, "bsdf", math, "value1", &s->error));
    assert_contains(s->error.message, "is a closure");
    assert_false(graph_connect(graph, math, "value", math, "math_type", &s->error));
    assert_contains(s->error.message, "it has value1, value2, value3");
    assert_false(graph_connect(graph, math, "value", 99, "value1", &s->error));
}

static void shadows_run_only_what_alpha_needs(void **state)
{
    Sketch *s = *state;
    const size_t noise = sketch_add(s, "noise_texture");
    finish(s, sketch_add(s, "principled_bsdf base_color=@%zu:color alpha=@x coat_weight=1", noise),
           "BSDF");
    assert_true(sketch_data(s)->flags & SHADER_TRANSPARENT_SHADOW);
    assert_int_equal(s->compiled.needs.features,
                     FEATURE_TRANSPARENT | FEATURE_COAT | FEATURE_NODE_STAGE);
    assert_int_equal(sketch_length(s, SKETCH_OPACITY), 2);
    assert_true(op_set_has(ops(s, OPS_NODES), OP_NOISE_TEXTURE));
    assert_false(op_set_has(ops(s, OPS_LAYERED_SURFACE), OP_NOISE_TEXTURE));
    assert_true(op_set_has(ops(s, OPS_LAYERED_SURFACE), OP_PRINCIPLED_BSDF));
    assert_int_equal(op_set_size(ops(s, OPS_BASIC_SURFACE)), 0);
    assert_false(op_set_has(ops(s, OPS_OPACITY), OP_NOISE_TEXTURE));
    assert_true(op_set_has(ops(s, OPS_OPACITY), OP_POSITION));
    assert_color(sketch_run(s, SKETCH_OPACITY, probe).transparency, 0.75, 0.75, 0.75);
}

static void volumes_and_surfaces_take_their_own_closures(void **state)
{
    Sketch *s = *state;
    const size_t fog = sketch_add(s, "scatter_volume color=1,0.5,0 density=@z");
    const size_t clear = sketch_add(s, "transparent_bsdf");
    const size_t both =
        sketch_add(s, "add_closure closure1=@%zu:volume closure2=@%zu:BSDF", fog, clear);
    sketch_link(s, both, "closure", OUTPUT_NODE, "volume");
    finish(s, both, "closure");
    assert_true(sketch_data(s)->flags & SHADER_HETEROGENEOUS_VOLUME);
    const Shaded inside = sketch_run(s, SKETCH_VOLUME, probe);
    assert_color(inside.extinction, 2, 1, 0);
    assert_color(inside.lobe_weights, 2, 1, 0);
    assert_color(inside.transparency, 0, 0, 0);
    assert_color(sketch_run(s, SKETCH_SURFACE, probe).extinction, 0, 0, 0);
}

/* A height of 0.75 x tips the normal to (-0.6, 0, 0.8). */
static void bump_follows_the_slope(void **state)
{
    Sketch *s = *state;
    const size_t bump = sketch_add(s, "bump height=@x distance=0.75");
    assert_color(sketch_value(s, bump, "normal", (Vec3){0, 0, 0}), -0.6, 0, 0.8);
    assert_true(s->compiled.needs.features & FEATURE_DIFFERENTIALS);
}

static void displacement_as_bump_changes_the_normal(void **state)
{
    Sketch *s = *state;
    const size_t height = sketch_add(s, "displacement height=@y midlevel=0 scale=0.75");
    sketch_link(s, height, "displacement", OUTPUT_NODE, "displacement");
    const size_t geometry = sketch_add(s, "geometry");
    assert_color(sketch_value(s, geometry, "normal", (Vec3){0, 0, 0}), 0, -0.6, 0.8);
    assert_int_equal(sketch_data(s)->displacement, NONE);

    s->shader->displacement_method = DISPLACE_TRUE;
    assert_color(sketch_value(s, geometry, "normal", (Vec3){0, 0, 0}), 0, 0, 1);
    assert_true(s->summaries.shaders.items[SHADER_DEFAULT_BACKGROUND].displaces);
}

static void ramps_and_curves_interpolate(void **state)
{
    Sketch *s = *state;
    const size_t ramp = sketch_add(s, "rgb_ramp ramp=0,0,0,1,2,3,0,0,8 ramp_alpha=1,0 fac=@x");
    assert_color(sketch_value(s, ramp, "color", (Vec3){0.75f, 0, 0}), 0.5, 1, 5.5);
    assert_color(sketch_value(s, ramp, "color", (Vec3){NAN, 0, 0}), 0, 0, 0);
    assert_color(sketch_value(s, ramp, "alpha", (Vec3){0.75f, 0, 0}), 0.25, 0.25, 0.25);
    const size_t curves = sketch_add(s, "vector_curves curves=0,0,0,1,2,3 min_x=-1 fac=1 value=@a");
    assert_color(sketch_value(s, curves, "value", (Vec3){0, 3, -2}), 0.5, 4, -1.5);
}

/* Every output of every node, with constant inputs and with varying ones. */
static void every_node_compiles_and_runs(void **state)
{
    Sketch *s = *state;
    for (size_t id = 0; id < 2 * node_type_count(); id++) {
        const NodeType *type = node_type_at(id / 2);
        const char *settings = type == node_type_find("rgb_ramp")      ? "ramp=1,1,1"
                               : type == node_type_find("sky_texture") ? "sky_type=preetham"
                               : type == node_type_find("ies_light")
                                   ? "filename=reference/profiles/quadrant.ies"
                                   : "";
        const size_t node = sketch_add(s, "%s %s", type->name, settings);
        for (size_t i = type->first_input; i < type->sockets.count && id % 2; i++) {
            sketch_link(s, 1, "position", node, type->sockets.fields[i].name);
        }
        for (size_t i = 0; i < type->outputs.count; i++) {
            const Vec3 value = sketch_value(s, node, type->outputs.fields[i].name, probe.a);
            if (!isfinite(value.x + value.y + value.z)) {
                fail_msg("%s %s is not finite", type->name, type->outputs.fields[i].name);
            }
        }
    }
}

static void every_allocation_may_fail(void **state)
{
    Sketch *s = *state;
    const size_t image =
        sketch_add(s, "image_texture filename=conformance/assets/alpha.png tiles=1001,1002");
    const size_t bump = sketch_add(s, "bump height=@%zu:alpha", image);
    const size_t map = sketch_add(s, "normal_map attribute=second color=@%zu:normal", bump);
    const size_t lamp = sketch_add(s, "ies_light filename=reference/profiles/quadrant.ies");
    const size_t glow = sketch_add(s, "blackbody temperature=@%zu:fac", lamp);
    const size_t matte = sketch_add(s, "diffuse_bsdf normal=@%zu:normal", map);
    const size_t mix =
        sketch_add(s, "mix_closure fac=@x closure1=@%zu:BSDF closure2=@%zu:color", matte, glow);
    sketch_link(s, mix, "closure", OUTPUT_NODE, "surface");
    sketch_link(s, sketch_add(s, "principled_volume blackbody_intensity=1"), "volume", OUTPUT_NODE,
                "volume");
    sketch_link(s, image, "color", OUTPUT_NODE, "displacement");
    s->shader->displacement_method = DISPLACE_BOTH;
    int64_t successes = 0;
    for (;; successes++) {
        memory_fail_after(successes);
        const bool ok = sketch_compile(s);
        if (memory_failure_pending()) {
            assert_ok(ok, &s->error);
            break;
        }
        assert_false(ok);
        assert_int_equal(s->error.status, CLEAVE_ERROR_MEMORY);
    }
    memory_fail_after(-1);
    assert_true(successes > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {WITH_SKETCH(a_plain_material_is_one_instruction),
                                       WITH_SKETCH(a_textured_material_is_two),
                                       WITH_SKETCH(constants_fold_into_exact_emission),
                                       WITH_SKETCH(a_falloff_lends_its_strength_to_the_estimate),
                                       WITH_SKETCH(duplicates_merge),
                                       WITH_SKETCH(colours_and_vectors_convert_differently),
                                       WITH_SKETCH(branches_of_no_weight_are_skipped),
                                       WITH_SKETCH(a_constant_mix_drops_a_branch_and_its_pictures),
                                       WITH_SKETCH(a_closure_reached_in_many_ways_is_built_once),
                                       WITH_SKETCH(deeply_nested_mixes_add_up),
                                       WITH_SKETCH(a_huge_graph_needs_a_small_stack),
                                       WITH_SKETCH(too_many_live_values_are_refused),
                                       WITH_SKETCH(a_loop_is_named),
                                       WITH_SKETCH(bad_links_are_refused),
                                       WITH_SKETCH(shadows_run_only_what_alpha_needs),
                                       WITH_SKETCH(volumes_and_surfaces_take_their_own_closures),
                                       WITH_SKETCH(bump_follows_the_slope),
                                       WITH_SKETCH(displacement_as_bump_changes_the_normal),
                                       WITH_SKETCH(ramps_and_curves_interpolate),
                                       WITH_SKETCH(every_node_compiles_and_runs),
                                       WITH_SKETCH(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Nodes that bring data of their own: images, lamp profiles and skies. */
#include "image/io.h"
#include "shader/sketch.h"

#include <string.h>

static const char *write_pixel(const char *name, uint8_t red, uint8_t green, uint8_t blue)
{
    uint8_t pixel[] = {red, green, blue};
    const Image image = {1, 1, 3, SAMPLE_UINT8, false, pixel, 0};
    Error error;
    assert_ok(image_write_png(scratch_path(name), &image, &error), &error);
    return scratch_path(name);
}

static void refuse(Sketch *s, size_t node, const char *output, const char *message)
{
    sketch_link(s, node, output, OUTPUT_NODE, "surface");
    assert_false(sketch_compile(s));
    assert_contains(s->error.message, "sketch.xml:7: ");
    assert_contains(s->error.message, message);
}

static void a_missing_picture_warns_and_is_magenta(void **state)
{
    Sketch *s = *state;
    const size_t image = sketch_add(s, "image_texture filename=%s", scratch_path("absent.png"));
    assert_color(sketch_value(s, image, "color", (Vec3){0, 0, 0}), 1, 0, 1);
    assert_contains(s->warning, "sketch.xml:7: the image_texture node");
    assert_contains(s->warning, "absent.png");
    s->log.strict = true;
    refuse(s, image, "color", "absent.png");
}

static void a_damaged_picture_warns_and_is_magenta(void **state)
{
    Sketch *s = *state;
    const char *const paths[] = {scratch_file("broken.png", "\x89PNG\r\n\x1a\n and no more"),
                                 scratch_file("cut.hdr", "#?RADIANCE\n\n-Y 9 +X 9\n....")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const size_t image = sketch_add(s, "image_texture filename=%s", paths[i]);
        assert_color(sketch_value(s, image, "color", (Vec3){0, 0, 0}), 1, 0, 1);
        assert_contains(s->warning, paths[i]);
        assert_contains(s->warning, "cannot be decoded");
    }
    const char *vast = scratch_file("vast.hdr", "#?RADIANCE\n\n-Y 9 +X 70000\n");
    refuse(s, sketch_add(s, "image_texture filename=%s", vast), "color", "1 to 65536");
}

static void halves_stay_halves_and_are_exact(void **state)
{
    /* The second is a denormal half. */
    static const float values[] = {-2.5f, 0x3p-24f, 65504};
    Sketch *s = *state;
    for (size_t count = 1; count <= 3; count += 2) {
        const ExrChannel channels[] = {
            {"R", values, 0, true}, {"G", values + 1, 0, true}, {"B", values + 2, 0, true}};
        const char *path = scratch_path(count == 1 ? "grey.exr" : "colour.exr");
        assert_true(image_write_exr(path, &(ExrImage){8, 3, channels, count, NULL, 0, {0}}, NULL));
        const size_t image = sketch_add(s, "image_texture interpolation=closest filename=%s", path);
        const Vec3 color = sketch_value(s, image, "color", (Vec3){0, 0, 0});
        assert_near(color.x, values[0], 0);
        assert_near(color.y, values[count / 2], 0);
        assert_near(color.z, values[count - 1], 0);
        assert_int_equal(ARRAY_LAST(&s->compiled.cache.images).texels.count, count == 1 ? 12 : 48);
    }
}

/* As they did in release 0.1.0, whose checkpoints hold these digests. */
static void halves_have_the_digest_of_floats(void **state)
{
    Sketch *s = *state;
    float values[301];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = (float)i / 64;
    }
    for (size_t count = 1; count <= 2; count++) {
        uint64_t digests[2];
        for (int half = 0; half < 2; half++) {
            const ExrChannel channels[] = {{"Y", values, 1, half}, {"A", values, 1, half}};
            const char *path = scratch_path(half ? "half.exr" : "float.exr");
            assert_true(
                image_write_exr(path, &(ExrImage){43, 7, channels, count, NULL, 0, {0}}, NULL));
            sketch_value(s, sketch_add(s, "image_texture filename=%s", path), "color", (Vec3){0});
            digests[half] = ARRAY_LAST(&s->compiled.cache.images).digest;
        }
        assert_int_equal(digests[0], digests[1]);
    }
}

static void a_picture_is_loaded_once_for_each_way_of_reading_it(void **state)
{
    Sketch *s = *state;
    const char *path = write_pixel("grey.png", 128, 128, 128);
    const size_t first = sketch_add(s, "image_texture filename=%s", path);
    const size_t second = sketch_add(s, "image_texture filename=%s extension=clamp", path);
    const size_t data = sketch_add(s, "image_texture filename=%s colorspace=data", path);
    const size_t all =
        sketch_add(s, "combine_xyz x=@%zu:color y=@%zu:color z=@%zu:color", first, second, data);
    assert_color(sketch_value(s, all, "vector", (Vec3){0, 0, 0}), 0.21586, 0.21586, 128 / 255.0);
    assert_int_equal(s->compiled.textures.count, 2);
}

static void an_unknown_colour_space_warns(void **state)
{
    Sketch *s = *state;
    const size_t image = sketch_add(s, "image_texture filename=%s colorspace=ACEScc",
                                    write_pixel("red.png", 255, 0, 0));
    assert_color(sketch_value(s, image, "color", (Vec3){0, 0, 0}), 1, 0, 0);
    assert_contains(s->warning, "ACEScc");
}

static void tiles_are_found_by_their_numbers(void **state)
{
    Sketch *s = *state;
    write_pixel("skin.1001.png", 255, 0, 0);
    write_pixel("skin.1012.png", 0, 255, 0);
    write_pixel("skin.u2_v2.png", 0, 0, 255);
    const size_t found =
        sketch_add(s, "image_texture vector=@a filename=%s", scratch_path("skin.<UDIM>.png"));
    assert_color(sketch_value(s, found, "color", (Vec3){0.5f, 0.5f, 0}), 1, 0, 0);
    assert_color(sketch_value(s, found, "color", (Vec3){1.5f, 1.5f, 0}), 0, 1, 0);
    assert_color(sketch_value(s, found, "color", (Vec3){2.5f, 1.5f, 0}), 1, 0, 1);
    assert_color(sketch_value(s, found, "color", (Vec3){-0.5f, 0.5f, 0}), 1, 0, 0);
    assert_color(sketch_value(s, found, "color", (Vec3){-1.5f, 0.5f, 0}), 0, 0, 0);
    const size_t listed = sketch_add(s, "image_texture vector=@a tiles=1012 filename=%s",
                                     scratch_path("skin.<UVTILE>.png"));
    assert_color(sketch_value(s, listed, "color", (Vec3){1.5f, 1.5f, 0}), 0, 0, 1);
    assert_string_equal(s->warning, "");
    refuse(s, sketch_add(s, "image_texture tiles=7"), "color", "7 is not a UDIM tile");
}

static void embedded_pictures_keep_their_depth(void **state)
{
    static const uint8_t bytes[] = {0, 51, 102, 153, 204, 255};
    static const uint16_t shorts[] = {65535, 0, 13107, 65535, 0, 0};
    Sketch *s = *state;
    const EmbeddedImage pictures[] = {
        {string_copy("bytes", NULL),
         {0},
         {3, 2, 1, SAMPLE_UINT8, false, memory_copy(bytes, 1, sizeof bytes, NULL), 0}},
        {string_copy("shorts", NULL),
         {0},
         {1, 2, 3, SAMPLE_UINT16, false, memory_copy(shorts, 1, sizeof shorts, NULL), 0}}};
    assert_true(ARRAY_APPEND(&s->scene->images, pictures, COUNT_OF(pictures), NULL));
    const size_t grey = sketch_add(s, "image_texture vector=@a colorspace=data filename=bytes");
    assert_color(sketch_value(s, grey, "color", (Vec3){0.5f, 0.25f, 0}), 0.8, 0.8, 0.8);
    assert_color(sketch_value(s, grey, "color", (Vec3){1 / 3.0f, 0.5f, 0}), 0.4, 0.4, 0.4);
    assert_int_equal(s->compiled.texels.count, 4);
    const size_t deep = sketch_add(s, "image_texture vector=@a colorspace=data filename=shorts");
    assert_color(sketch_value(s, deep, "color", (Vec3){0.5f, 0.75f, 0}), 1, 0, 0.2);
}

static void wild_coordinates_stay_within_a_picture(void **state)
{
    static const char *const settings[] = {"", "interpolation=cubic", "extension=mirror",
                                           "extension=clamp", "projection=box"};
    const float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -1e-30f};
    Sketch *s = *state;
    for (size_t i = 0; i < COUNT_OF(settings) * COUNT_OF(wild); i++) {
        const size_t image =
            sketch_add(s, "image_texture vector=@a filename=%s %s",
                       write_pixel("white.png", 255, 255, 255), settings[i / COUNT_OF(wild)]);
        const float x = wild[i % COUNT_OF(wild)];
        assert_color(sketch_value(s, image, "color", (Vec3){x, x, x}), 1, 1, 1);
    }
}

static void an_environment_reports_its_width(void **state)
{
    Sketch *s = *state;
    sketch_value(s, sketch_add(s, "environment_texture filename=conformance/assets/courtyard.hdr"),
                 "color", (Vec3){1, 0, 0});
    const ShaderSummary *summary = &s->summaries.shaders.items[SHADER_DEFAULT_BACKGROUND];
    assert_true(summary->varies);
    assert_true(summary->environment_width > 1);
    assert_int_equal(summary->environment_width, s->compiled.textures.items[0].width);
}

static void profiles_are_read_from_text(void **state)
{
    Sketch *s = *state;
    const size_t lamp =
        sketch_add(s, "ies_light vector=@a ies=TILT=NONE,1,-1,2,2,1,1,2,0,0,0,1,1,9,0,90,0,50,50");
    assert_near(sketch_value(s, lamp, "fac", (Vec3){1, 2, -3}).x, 100 * 4 * PI / 177.83, 1e-4);
    assert_near(sketch_value(s, lamp, "fac", (Vec3){1, 2, 3}).x, 0, 0);
}

static void bad_profiles_are_refused(void **state)
{
    static const char *const cases[][2] = {
        {"", "neither"},
        {"filename=/nowhere.ies", "nowhere.ies"},
        {"ies=lamp", "no TILT="},
        {"ies=TILT=INCLUDE,1,4000,1", "angles each way"},
        {"ies=TILT=NONE,1,-1,2,1e9,1,1,2,0,0,0,1,1,9", "angles each way"},
        {"ies=TILT=NONE,1,-1,2,2,1,1,2,0,0,0,1,1,9,0,90,0,50", "17 numbers but needs 18"},
        {"ies=TILT=NONE,1,-1,2,2,1,1,2,0,0,0,1,1,9,90,0,0,50,50", "must rise"},
        {"ies=TILT=NONE,1,-1,2,2,1,4,2,0,0,0,1,1,9,0,90,0,50,50", "photometric type 4"}};
    Sketch *s = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        refuse(s, sketch_add(s, "ies_light %s", cases[i][0]), "fac", cases[i][1]);
    }
}

static void a_turned_sky_reports_where_its_sun_is(void **state)
{
    Sketch *s = *state;
    const size_t sky = sketch_add(
        s, "sky_texture sky_type=single_scattering sun_elevation=0.5 tex_mapping_rotation=0,0,1");
    const float beside = sketch_value(s, sky, "color", (Vec3){0, 0, 1}).y;
    const ShaderSummary summary = s->summaries.shaders.items[SHADER_DEFAULT_BACKGROUND];
    assert_near(summary.sun_radius, 0.009512 / 2, 1e-6);
    assert_color(summary.sun_direction, -cos(0.5) * sin(1), cos(0.5) * cos(1), sin(0.5));
    const Probe at_sun = {.a = summary.sun_direction};
    assert_true(sketch_run(s, SKETCH_OPACITY, at_sun).emission.y > 1e4f * beside);
}

static void what_cannot_be_rendered_is_named(void **state)
{
    Sketch *s = *state;
    refuse(s, sketch_add(s, "rgb_ramp"), "color", "`ramp` is empty");
    refuse(s, sketch_add(s, "bevel samples=5000"), "bevel", "at most 1024");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_SKETCH(a_missing_picture_warns_and_is_magenta),
        WITH_SKETCH(a_damaged_picture_warns_and_is_magenta),
        WITH_SKETCH(halves_stay_halves_and_are_exact),
        WITH_SKETCH(halves_have_the_digest_of_floats),
        WITH_SKETCH(a_picture_is_loaded_once_for_each_way_of_reading_it),
        WITH_SKETCH(an_unknown_colour_space_warns),
        WITH_SKETCH(tiles_are_found_by_their_numbers),
        WITH_SKETCH(embedded_pictures_keep_their_depth),
        WITH_SKETCH(wild_coordinates_stay_within_a_picture),
        WITH_SKETCH(an_environment_reports_its_width),
        WITH_SKETCH(profiles_are_read_from_text),
        WITH_SKETCH(bad_profiles_are_refused),
        WITH_SKETCH(a_turned_sky_reports_where_its_sun_is),
        WITH_SKETCH(what_cannot_be_rendered_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Sessions as a program that embeds the library uses them, on the CPU. */
#include "base/array.h"
#include "base/machine.h"
#include "base/memory.h"
#include "support/test.h"

#include <cleave/cleave.h>
#include <pthread.h>
#include <string.h>

enum { SIDE = 16, VALUES = SIDE * SIDE * 4 };

/* The missing texture warns each time that the scene is compiled. */
static const char scene_text[] =
    "<cycles><camera width='16' height='16'/><integrator aa_samples='4'/>"
    "<background lightgroup='sky'><background name='b' color='1 1 1' strength='1'/>"
    "<connect from='b background' to='output surface'/></background>"
    "<shader name='s'><image_texture name='i' filename='missing.png'/><diffuse_bsdf name='d'/>"
    "<aov_output name='a' value='1'/>"
    "<connect from='i color' to='d color'/><connect from='d bsdf' to='output surface'/></shader>"
    "<state shader='s'><mesh P='-1 -1 4  0 1 4  1 -1 4' nverts='3' verts='0 1 2'"
    " UV='0 0  0.5 1  1 0'/></state></cycles>";

static Error error;
static int warnings;

static void count_warning(void *user, cleave_log_level level, const char *message)
{
    (void)user;
    (void)message;
    warnings += level == CLEAVE_LOG_WARNING;
}

static const cleave_session_options on_cpu = {
    .size = sizeof on_cpu, .devices = "cpu", .threads = 1, .log = count_warning};

static cleave_scene *load_scene(void)
{
    cleave_scene *scene = cleave_scene_load(scratch_file("scene.xml", scene_text), NULL, &error);
    assert_ok(scene, &error);
    return scene;
}

typedef struct Pixels {
    float values[VALUES];
} Pixels;

static Pixels take_pixels(cleave_session *session)
{
    Pixels pixels;
    assert_ok(cleave_session_finish(session, &error), &error);
    cleave_picture *picture = cleave_session_picture(session, &error);
    memcpy(pixels.values, cleave_picture_find_pass(picture, "combined")->values, sizeof pixels);
    cleave_picture_destroy(picture);
    return pixels;
}

static Pixels render_afresh(const cleave_scene *scene, const cleave_render_options *options)
{
    cleave_session *session = cleave_session_create(&on_cpu, &error);
    assert_ok(cleave_session_start(session, scene, options, &error), &error);
    const Pixels pixels = take_pixels(session);
    cleave_session_destroy(session);
    return pixels;
}

TEST(an_edit_shows_and_a_camera_move_compiles_nothing)
{
    const struct {
        cleave_item item;
        const char *name, *value;
        int compiles;
    } edits[] = {{CLEAVE_CAMERA, "fov", "0.7", 1},
                 {CLEAVE_CAMERA, "fov", "0.5", 0},
                 {CLEAVE_FILM, "filter_width", "2", 1},
                 {CLEAVE_CAMERA, "camera_type", "orthograph", 0},
                 {CLEAVE_CAMERA, "camera_type", "panorama", 1},
                 {CLEAVE_WORLD, "transparent", "true", 1}};
    cleave_scene *scene = load_scene();
    cleave_session_options options = on_cpu;
    options.interactive = true;
    cleave_session *session = cleave_session_create(&options, &error);
    Pixels before = {0};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        assert_ok(cleave_set(scene, edits[i].item, edits[i].name, edits[i].value, &error), &error);
        warnings = 0;
        assert_ok(cleave_session_start(session, scene, NULL, &error), &error);
        assert_int_equal(warnings, edits[i].compiles);
        const Pixels after = take_pixels(session);
        const Pixels expected = render_afresh(scene, NULL);
        assert_memory_equal(&after, &expected, sizeof after);
        assert_memory_not_equal(&after, &before, sizeof after);
        before = after;
    }
    cleave_session_destroy(session);
    cleave_scene_destroy(scene);
}

TEST(sessions_run_side_by_side_and_cancel_alone)
{
    const cleave_render_options endless = {
        .size = sizeof endless, .samples = 1 << 24, .noise_threshold = -1};
    cleave_scene *scene = load_scene();
    const Pixels expected = render_afresh(scene, NULL);
    cleave_session *slow = cleave_session_create(&on_cpu, &error);
    cleave_session *quick = cleave_session_create(&on_cpu, &error);
    assert_null(cleave_session_picture(slow, &error));
    assert_ok(cleave_session_start(slow, scene, &endless, &error), &error);
    assert_ok(cleave_session_start(quick, scene, NULL, &error), &error);
    cleave_scene_destroy(scene);
    const Pixels pixels = take_pixels(quick);
    assert_memory_equal(&pixels, &expected, sizeof pixels);

    cleave_progress progress = {.size = sizeof progress};
    while (!progress.samples_done) {
        assert_false(cleave_session_wait(slow, 0.001));
        cleave_session_progress(slow, &progress);
    }
    cleave_picture *picture = cleave_session_picture(slow, &error);
    assert_near(cleave_picture_pass(picture, 0)->values[0], 1, 1e-6);
    cleave_picture_destroy(picture);
    cleave_session_cancel(slow);
    assert_false(cleave_session_finish(slow, &error));
    assert_int_equal(error.status, CLEAVE_ERROR_CANCELLED);
    cleave_session_destroy(slow);
    cleave_session_destroy(quick);
}

static bool render_and_write(const cleave_scene *scene, const cleave_render_options *options)
{
    cleave_session *session = cleave_session_create(&on_cpu, &error);
    const bool ok = session && cleave_session_start(session, scene, options, &error) &&
                    cleave_session_finish(session, &error);
    cleave_picture *picture = ok ? cleave_session_picture(session, &error) : NULL;
    cleave_session_destroy(session);
    const bool written =
        picture && cleave_picture_write(picture, scratch_path("a.exr"), NULL, &error);
    cleave_picture_destroy(picture);
    return written;
}

TEST(each_allocation_of_passes_and_bakes_may_fail)
{
    const cleave_render_options renders[] = {
        {.size = sizeof renders[0],
         .samples = 1,
         .passes = "vector,aovs,light_groups,cryptomatte_object"},
        {.size = sizeof renders[0],
         .samples = 1,
         .width = SIDE,
         .bake = "normal",
         .bake_margin = 2}};
    cleave_scene *scene = load_scene();
    const int64_t live = memory_live_blocks();
    for (size_t i = 0; i < COUNT_OF(renders); i++) {
        bool has_failed = true;
        for (int64_t successes = 0; has_failed; successes++) {
            memory_fail_after(successes);
            const bool ok = render_and_write(scene, &renders[i]);
            has_failed = !memory_failure_pending();
            memory_fail_after(-1);
            assert_ok(ok || (has_failed && error.status == CLEAVE_ERROR_MEMORY), &error);
            assert_int_equal(memory_live_blocks(), live);
        }
    }
    cleave_scene_destroy(scene);
}

/* Bytes on their way in one direction. */
typedef struct Wire {
    ByteArray bytes;
    size_t read;
    bool is_cut;
} Wire;

static pthread_mutex_t wire_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wire_changed = PTHREAD_COND_INITIALIZER;

/* One end of a pair of wires, which breaks after a number of sends. */
typedef struct End {
    Wire *in, *out;
    int sends_left;
    size_t bytes_sent;
    const cleave_scene *scene;
} End;

static bool send_bytes(void *user, const void *bytes, size_t count)
{
    End *end = user;
    end->bytes_sent += count;
    pthread_mutex_lock(&wire_lock);
    const bool ok = end->sends_left-- > 0 && !end->out->is_cut &&
                    ARRAY_APPEND(&end->out->bytes, bytes, count, NULL);
    pthread_cond_broadcast(&wire_changed);
    pthread_mutex_unlock(&wire_lock);
    return ok;
}

static bool receive_bytes(void *user, void *bytes, size_t count)
{
    Wire *wire = ((End *)user)->in;
    pthread_mutex_lock(&wire_lock);
    while (wire->bytes.count - wire->read < count && !wire->is_cut) {
        pthread_cond_wait(&wire_changed, &wire_lock);
    }
    const bool ok = wire->bytes.count - wire->read >= count;
    if (ok && count) {
        memcpy(bytes, wire->bytes.items + wire->read, count);
        wire->read += count;
    }
    pthread_mutex_unlock(&wire_lock);
    return ok;
}

static void hang_up(End *end)
{
    pthread_mutex_lock(&wire_lock);
    end->in->is_cut = end->out->is_cut = true;
    pthread_cond_broadcast(&wire_changed);
    pthread_mutex_unlock(&wire_lock);
}

static const cleave_render_options shared = {
    .size = sizeof shared, .samples = 600, .noise_threshold = -1};

static void *serve(void *argument)
{
    End *end = argument;
    const cleave_link link = {sizeof link, send_bytes, receive_bytes, end};
    cleave_session *session = cleave_session_create(&on_cpu, NULL);
    cleave_session_serve(session, end->scene, &shared, &link, NULL);
    cleave_session_destroy(session);
    hang_up(end);
    return NULL;
}

/* False if the leader had finished before the server could take any work. */
static bool render_with_server(cleave_scene *scene, int lifetime, const Pixels *expected)
{
    Wire wires[2] = {0};
    End ours = {&wires[0], &wires[1], 1000, 0, NULL};
    End theirs = {&wires[1], &wires[0], lifetime, 0, scene};
    pthread_t thread;
    assert_int_equal(thread_start(&thread, serve, &theirs), 0);
    const cleave_link link = {sizeof link, send_bytes, receive_bytes, &ours};
    cleave_session *session = cleave_session_create(&on_cpu, &error);
    assert_ok(cleave_session_add_server(session, &link, &error), &error);
    assert_ok(cleave_session_start(session, scene, &shared, &error), &error);
    const Pixels pixels = take_pixels(session);
    assert_memory_equal(&pixels, expected, sizeof pixels);
    cleave_session_destroy(session);
    pthread_join(thread, NULL);
    ARRAY_FREE(&wires[0].bytes);
    ARRAY_FREE(&wires[1].bytes);
    return theirs.sends_left < 0 || theirs.bytes_sent > VALUES * sizeof(int64_t);
}

TEST(a_server_takes_work_and_its_loss_changes_nothing)
{
    cleave_scene *scene = load_scene();
    const Pixels expected = render_afresh(scene, &shared);
    const int lifetimes[] = {0, 2, 3, 1000};
    for (size_t i = 0; i < COUNT_OF(lifetimes); i++) {
        for (int tries = 1; !render_with_server(scene, lifetimes[i], &expected); tries++) {
            assert_in_range(tries, 1, 20);
        }
    }
    cleave_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_shows_and_a_camera_move_compiles_nothing),
        cmocka_unit_test(sessions_run_side_by_side_and_cancel_alone),
        cmocka_unit_test(each_allocation_of_passes_and_bakes_may_fail),
        cmocka_unit_test(a_server_takes_work_and_its_loss_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

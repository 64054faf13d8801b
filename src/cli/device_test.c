/* `cleave devices --test`: compares each device's picture of a small scene with the CPU's.
 *
 * Every device draws the same random numbers, so a sound driver's picture differs from the CPU's
 * only by rounding, and by the few paths that rounding sends another way. */
#include "base/filesystem.h"
#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The most that the pixels may differ, as a share of their sum, and that one colour may differ in
 * the mean of a block. */
#define MAX_DIFFERENCE 0.02
#define MAX_BLOCK_ERROR 0.01

enum { BLOCK_SIDE = 16, CHANNELS = 4 };

/* Red comes mostly from a mesh light, green from a lamp and blue from the world, so that a fault in
 * one is not hidden by the others. From left to right stand glass, an image and smoke. */
static const char test_scene[] =
    "<cycles cleave='1'><integrator aa_samples='16' use_adaptive_sampling='false' max_bounce='3'/>"
    "<transform translate='0 2 -4.5' rotate='22 1 0 0'><camera width='64' height='48'/></transform>"
    "<background><background name='sky' color='0.02 0.02 0.6'/>"
    "<connect from='sky background' to='output surface'/></background>"
    "<image name='tiles' width='2' height='2' channels='3' type='uint8' pixels='8KCgoPCgoKDw0NDQ'/>"
    "<shader name='floor'><image_texture name='t' filename='tiles'/><principled_bsdf name='p'/>"
    "<connect from='t color' to='p base_color'/><connect from='p bsdf' to='output surface'/>"
    "</shader><shader name='glass'><glass_bsdf name='g' roughness='0.2' color='1 0.8 0.6'/>"
    "<connect from='g bsdf' to='output surface'/></shader>"
    "<shader name='smoke'><scatter_volume name='v' color='0.9 0.8 0.7' density='1.5'/>"
    "<connect from='v volume' to='output volume'/></shader>"
    "<shader name='glow'><emission name='e' color='1 0.02 0.02' strength='12'/>"
    "<connect from='e emission' to='output surface'/></shader>"
    "<state shader='floor'><mesh P='-9 -0.1 -5  -9 -0.1 9  9 -0.1 9  9 -0.1 -5' nverts='4'"
    " verts='0 1 2 3' UV='0 0  0 5  5 5  5 0'/></state>"
    "<state shader='glass'><mesh P='-2.4 0 -0.6  -0.8 0 -0.6  -1.6 0 1  -1.6 1.6 0'"
    " nverts='3 3 3 3' verts='0 1 2  0 3 1  1 3 2  2 3 0'/></state>"
    "<state shader='smoke'><mesh P='0.4 0 -1  2.8 0 -1  1.6 0 1.5  1.6 2.2 0'"
    " nverts='3 3 3 3' verts='0 1 2  0 3 1  1 3 2  2 3 0'/></state>"
    "<state shader='glow'><mesh P='-1.5 4 -1  1.5 4.4 -1  1.5 4.4 1  -1.5 4 1' nverts='4'"
    " verts='0 1 2 3'/></state>"
    "<transform translate='-1 4 -3'><light light_type='point' radius='0.3' strength='5 300 5'/>"
    "</transform></cycles>";

static cleave_scene *load_test_scene(cleave_error *error)
{
    char folder[PATH_BYTES];
    char path[PATH_BYTES + sizeof "/test.xml"];
    const bool has_folder = folder_create_temporary(folder);
    snprintf(path, sizeof path, "%s/test.xml", folder);
    FILE *file = has_folder ? stream_open(path, OPEN_WRITE) : NULL;
    const bool is_written = file && fputs(test_scene, file) >= 0;
    cleave_scene *scene = NULL;
    if (file && fclose(file) == 0 && is_written) {
        scene = cleave_scene_load(path, NULL, error);
    } else {
        error->status = CLEAVE_ERROR_FILE;
        snprintf(error->message, sizeof error->message, "%.1024s: cannot write: %s", path,
                 strerror(errno));
    }
    if (has_folder) {
        folder_remove(folder);
    }
    return scene;
}

static cleave_picture *render_on(const char *device, const Options *options,
                                 const cleave_scene *scene, cleave_error *error)
{
    cleave_session_options settings = options->session;
    settings.devices = device;
    cleave_session *session = cleave_session_create(&settings, error);
    const bool ok = session && cleave_session_start(session, scene, NULL, error) &&
                    cleave_session_finish(session, error);
    cleave_picture *picture = ok ? cleave_session_picture(session, error) : NULL;
    cleave_session_destroy(session);
    return picture;
}

static double difference(const cleave_picture *picture, const cleave_picture *reference)
{
    const cleave_pass *ours = cleave_picture_pass(picture, 0);
    const cleave_pass *wanted = cleave_picture_pass(reference, 0);
    double apart = 0;
    double whole = 0;
    for (size_t i = 0; i < (size_t)wanted->width * wanted->height * wanted->channel_count; i++) {
        apart += fabsf(ours->values[i] - wanted->values[i]);
        whole += i % CHANNELS < 3 ? wanted->values[i] : 0;
    }
    return apart / whole;
}

/* Of one colour in the block whose first pixel is (x, y). */
static double block_sum(const cleave_pass *pass, size_t x, size_t y, size_t color)
{
    double sum = 0;
    for (size_t i = 0; i < (size_t)BLOCK_SIDE * BLOCK_SIDE; i++) {
        const size_t pixel = (y + i / BLOCK_SIDE) * pass->width + x + i % BLOCK_SIDE;
        sum += pass->values[pixel * CHANNELS + color];
    }
    return sum;
}

static double worst_block_error(const cleave_picture *picture, const cleave_picture *reference)
{
    const cleave_pass *ours = cleave_picture_pass(picture, 0);
    const cleave_pass *wanted = cleave_picture_pass(reference, 0);
    double worst = 0;
    for (size_t y = 0; y < wanted->height; y += BLOCK_SIDE) {
        for (size_t x = 0; x < wanted->width; x += BLOCK_SIDE) {
            for (size_t color = 0; color < 3; color++) {
                const double ratio = block_sum(ours, x, y, color) / block_sum(wanted, x, y, color);
                worst = fmax(worst, fabs(ratio - 1));
            }
        }
    }
    return worst;
}

/* One line, with all that a report of a bad driver needs. */
static bool test_device(const cleave_device_info *device, const Options *options,
                        const cleave_scene *scene, const cleave_picture *reference)
{
    cleave_error error;
    cleave_picture *picture = render_on(device->id, options, scene, &error);
    const double apart = picture ? difference(picture, reference) : INFINITY;
    const double worst = picture ? worst_block_error(picture, reference) : INFINITY;
    const bool passed = apart <= MAX_DIFFERENCE && worst <= MAX_BLOCK_ERROR;
    printf("%s %s: %s, %s, driver %s, cleave %s: ", device->id, passed ? "passed" : "FAILED",
           device->name, device->platform, device->driver, cleave_version());
    if (picture) {
        printf("differs from the CPU by %.3f%%, and by %.3f%% in the worst block\n", apart * 100,
               worst * 100);
    } else {
        puts(error.message);
    }
    fflush(stdout);
    cleave_picture_destroy(picture);
    return passed;
}

static bool is_wanted(const cleave_device_info *device, const char *names)
{
    for (const char *name = names; name && *name; name += strspn(name, ", ")) {
        const size_t length = strcspn(name, ", ");
        if (strncasecmp(name, device->id, length) == 0 &&
            (!device->id[length] || device->id[length] == ':')) {
            return true;
        }
        name += length;
    }
    return !names;
}

int test_devices(const Options *options, const cleave_device_list *list)
{
    cleave_error error;
    terminal_set_quiet(true);
    /* Opening the named devices refuses any that is absent. */
    const char *names = options->session.devices;
    cleave_session *named = names ? cleave_session_create(&options->session, &error) : NULL;
    const bool are_present = named || !names;
    cleave_session_destroy(named);
    cleave_scene *scene = are_present ? load_test_scene(&error) : NULL;
    cleave_picture *reference = scene ? render_on("cpu", options, scene, &error) : NULL;
    int status = reference ? EXIT_DONE : report_failure(&error);
    for (size_t i = 0; reference && i < cleave_device_list_count(list); i++) {
        const cleave_device_info *device = cleave_device_list_get(list, i);
        if (strcmp(device->id, "cpu") == 0) {
            printf("cpu rendered the reference: %s\n", device->name);
        } else if (!device->usable) {
            printf("%s skipped: %s\n", *device->id ? device->id : "OpenCL", device->problem);
        } else if (is_wanted(device, names) && !test_device(device, options, scene, reference)) {
            status = EXIT_FAILED;
        }
    }
    cleave_picture_destroy(reference);
    cleave_scene_destroy(scene);
    return status;
}

/* `cleave devices --test`: compares each device's picture of a small scene with the CPU's.
 *
 * Every device draws the same random numbers, so a sound driver's picture differs from the CPU's
 * only by rounding, and by the few paths that rounding sends another way. */
#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* The most that the pixels may differ, as a share of their sum. */
#define MAX_DIFFERENCE 0.02

static const char test_scene[] =
    "<cycles><integrator aa_samples='16' use_adaptive_sampling='false' max_bounce='4'/>"
    "<transform translate='0 1.4 -4.5' rotate='12 1 0 0'><camera width='64' "
    "height='48'/></transform>"
    "<background><background name='sky' color='0.5 0.6 0.9' strength='0.5'/>"
    "<connect from='sky background' to='output surface'/></background>"
    "<shader name='floor'><checker_texture name='c' scale='1.3'/><principled_bsdf name='p'/>"
    "<connect from='c color' to='p base_color'/><connect from='p bsdf' to='output surface'/>"
    "</shader><shader name='glass'><glass_bsdf name='g' roughness='0.2' color='1 0.8 0.6'/>"
    "<connect from='g bsdf' to='output surface'/></shader>"
    "<shader name='glow'><emission name='e' color='1 0.9 0.7' strength='8'/>"
    "<connect from='e emission' to='output surface'/></shader>"
    "<state shader='floor'><mesh P='-5 -0.1 -5  -5 -0.1 5  5 -0.1 5  5 -0.1 -5' nverts='4'"
    " verts='0 1 2 3'/></state>"
    "<state shader='glass'><mesh P='-1 0 -0.6  1 0 -0.6  0 0 1  0 1.6 0' nverts='3 3 3 3'"
    " verts='0 1 2  0 3 1  1 3 2  2 3 0'/></state>"
    "<state shader='glow'><mesh P='1.2 0.2 1  2 0.2 0.5  1.6 1.2 0.8' nverts='3' verts='0 1 2'/>"
    "<transform translate='-2 3 -1'><light light_type='point' radius='0.3' strength='20 20 20'/>"
    "</transform></state></cycles>";

static cleave_scene *load_test_scene(cleave_error *error)
{
    static const char extension[] = ".xml";
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/cleave-XXXXXX%s", folder ? folder : "/tmp", extension);
    const int file = mkstemps(path, sizeof extension - 1);
    cleave_scene *scene = NULL;
    if (file >= 0 && write(file, test_scene, sizeof test_scene - 1) == sizeof test_scene - 1) {
        scene = cleave_scene_load(path, NULL, error);
    } else {
        error->status = CLEAVE_ERROR_FILE;
        snprintf(error->message, sizeof error->message, "%.1024s: cannot write: %s", path,
                 strerror(errno));
    }
    if (file >= 0) {
        close(file);
        unlink(path);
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
        whole += i % 4 < 3 ? wanted->values[i] : 0;
    }
    return apart / whole;
}

/* One line, with all that a report of a bad driver needs. */
static bool test_device(const cleave_device_info *device, const Options *options,
                        const cleave_scene *scene, const cleave_picture *reference)
{
    cleave_error error;
    cleave_picture *picture = render_on(device->id, options, scene, &error);
    const double apart = picture ? difference(picture, reference) : INFINITY;
    const bool passed = apart <= MAX_DIFFERENCE;
    printf("%s %s: %s, %s, driver %s, cleave %s: ", device->id, passed ? "passed" : "FAILED",
           device->name, device->platform, device->driver, cleave_version());
    if (picture) {
        printf("differs from the CPU by %.3f%%\n", apart * 100);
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

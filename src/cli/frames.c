/* Numbers the file names of each frame of an animation, and poses its scene. */
#include "cli/frames.h"

#include "base/filesystem.h"
#include "cli/blender_process.h"
#include "cli/terminal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_DIGITS = 4, NUMBER_BYTES = 16, SINGLE_NAMES = 3 };

#define DEFAULT_FRAME_RATE 24.0f

FrameRange frames_wanted(const Options *options)
{
    if (options->frames.is_given) {
        return options->frames;
    }
    return (FrameRange){options->turntable > 0, 1, options->turntable ? options->turntable : 1, 1};
}

/* The last run of '#' in the file's own name becomes the number. Without one, the number goes
 * before the extension, so that frames do not replace each other. */
static char *numbered_name(const char *pattern, int number, bool must_differ)
{
    const char *name = pattern + path_folder_length(pattern);
    const char *last_mark = strrchr(name, '#');
    if (!last_mark && !must_differ) {
        return strdup(pattern);
    }
    const char *dot = strrchr(name, '.');
    const char *end = last_mark ? last_mark + 1 : dot ? dot : name + strlen(name);
    const char *start = end;
    while (start > name && start[-1] == '#') {
        start--;
    }
    const size_t size = strlen(pattern) + NUMBER_BYTES;
    char *result = malloc(size);
    if (result) {
        snprintf(result, size, "%.*s%s%0*d%s", (int)(start - pattern), pattern,
                 last_mark ? "" : "-", last_mark ? (int)(end - start) : DEFAULT_DIGITS, number,
                 end);
    }
    return result;
}

static bool fill_name(FrameOptions *frame, const char **name, int number, bool must_differ)
{
    if (!*name) {
        return true;
    }
    *name = frame->names[frame->name_count++] = numbered_name(*name, number, must_differ);
    return *name;
}

bool frame_create(FrameOptions *frame, const Options *options, int number)
{
    const FrameRange range = frames_wanted(options);
    *frame = (FrameOptions){.options = *options};
    frame->options.frames.current = number;
    if (!range.is_given) {
        return true;
    }
    Options *own = &frame->options;
    const bool is_one_of_many = range.first < range.last;
    frame->names = calloc(options->outputs.count + SINGLE_NAMES, sizeof(char *));
    bool ok = frame->names;
    /* The outputs' names come first, so they serve as the list of outputs too. */
    for (size_t i = 0; ok && i < options->outputs.count; i++) {
        const char *name = options->outputs.items[i];
        ok = fill_name(frame, &name, number, is_one_of_many);
    }
    own->outputs.items = (const char **)frame->names;
    ok = ok && fill_name(frame, &own->render.checkpoint, number, is_one_of_many) &&
         fill_name(frame, &own->stats, number, false) &&
         fill_name(frame, &own->preview, number, false);
    if (!ok) {
        print_error("out of memory");
    }
    return ok;
}

void frame_release(FrameOptions *frame)
{
    for (size_t i = 0; i < frame->name_count; i++) {
        free(frame->names[i]);
    }
    free((void *)frame->names);
}

bool frame_pose(cleave_scene *scene, const Options *options, int number, cleave_error *error)
{
    const float rate = options->frame_rate > 0 ? options->frame_rate : DEFAULT_FRAME_RATE;
    const bool is_posed = needs_blender(options->inputs.items[0]); /* By its export. */
    if (options->frames.is_given && !is_posed &&
        !cleave_scene_set_time(scene, (float)number, (float)number / rate, error)) {
        return false;
    }
    if (!options->turntable) {
        return true;
    }
    const cleave_viewpoint view = {.size = sizeof view,
                                   .turn = (float)(2 * M_PI * (number - 1) / options->turntable),
                                   .steady = true,
                                   .width = options->render.width,
                                   .height = options->render.height};
    return cleave_scene_set_viewpoint(scene, &view, error);
}

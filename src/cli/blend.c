/* Hands the command line to Blender, for it to render a .blend file or to export it. */
#include "cli/blend.h"

#include "cli/frames.h"
#include "cli/output_check.h"
#include "cli/terminal.h"

static void add_given_flags(BlenderProcess *blender, const Options *options)
{
    for (size_t i = 0; i < options->given.count; i += 2) {
        blender_add_flag(blender, options->given.items[i], options->given.items[i + 1]);
    }
}

/* "frame" is empty for the file's own. The names that follow it are that frame's. */
static void add_frame(BlenderProcess *blender, const Options *frame)
{
    ShortText text;
    snprintf(text.text, sizeof text.text, "%d", frame->frames.current);
    blender_add_flag(blender, "frame", frame->frames.is_given ? text.text : NULL);
    for (size_t i = 0; i < frame->outputs.count; i++) {
        blender_add_flag(blender, "frame-output", frame->outputs.items[i]);
    }
    blender_add_flag(blender, "frame-stats", frame->stats);
    blender_add_flag(blender, "frame-checkpoint", frame->render.checkpoint);
}

static int add_frames(BlenderProcess *blender, const Options *options)
{
    const FrameRange range = frames_wanted(options);
    int status = EXIT_DONE;
    for (int number = range.first; status == EXIT_DONE && number <= range.last; number++) {
        FrameOptions frame;
        if (frame_create(&frame, options, number)) {
            frame.options.denoise = false; /* Blender lends its denoiser, so ours need not load. */
            /* Its views are Blender's too. */
            frame.options.output = (cleave_output_options){.size = sizeof options->output};
            status = number == range.first ? outputs_check(&frame.options) : EXIT_DONE;
            add_frame(blender, &frame.options);
        } else {
            status = EXIT_FAILED;
        }
        frame_release(&frame);
    }
    return status;
}

int render_blend(const Options *options)
{
    BlenderProcess blender;
    cleave_error error;
    if (!blender_open(&blender, &error)) {
        return report_failure(&error);
    }
    add_given_flags(&blender, options);
    const int status = add_frames(&blender, options);
    const bool has_failed =
        status == EXIT_DONE && !blender_run(&blender, "render", options->inputs.items[0], &error);
    blender_close(&blender);
    if (has_failed) {
        return report_failure(&error);
    }
    return blender.has_declined ? BLEND_DECLINED : status;
}

cleave_scene *load_blend(const Options *options, const cleave_load_options *load,
                         cleave_error *error)
{
    BlenderProcess blender;
    if (!blender_open(&blender, error)) {
        return NULL;
    }
    add_given_flags(&blender, options);
    add_frame(&blender, options);
    const char *task = options->command == COMMAND_INFO   ? "info"
                       : options->command == COMMAND_BAKE ? "bake"
                                                          : "export";
    char path[sizeof blender.folder + sizeof "/scene.xml"];
    snprintf(path, sizeof path, "%s/scene.xml", blender.folder);
    cleave_load_options rest = *load;
    rest.camera = NULL; /* Blender has chosen it. */
    cleave_scene *scene = blender_run(&blender, task, options->inputs.items[0], error)
                              ? cleave_scene_load(path, &rest, error)
                              : NULL;
    blender_close(&blender);
    return scene;
}

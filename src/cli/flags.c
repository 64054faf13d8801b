/* The table of flags, the search for a misspelt one, and --help. */
#include "cli/flags.h"

#include <string.h>

enum {
    TRACING = COMMAND_RENDER | COMMAND_BAKE,
    LOADING = TRACING | COMMAND_INFO,
    ON_DEVICES = LOADING | COMMAND_DEVICES | COMMAND_SERVE,
    WRITING = TRACING | COMMAND_MERGE,
    ANY = ON_DEVICES | WRITING,
    ASKED = COMMAND_REQUEST,
    HELP_COLUMN = 26
};

#define FLAG(name, placeholder, kind, member, commands, help)                       \
    {                                                                               \
        name, placeholder, &value_##kind, offsetof(Options, member), commands, help \
    }
#define HEADING(text)                \
    {                                \
        NULL, NULL, NULL, 0, 0, text \
    }

/* clang-format off */
static const Flag flags[] = {
    HEADING("Output"),
    FLAG("output", "FILE", words, outputs, WRITING | ASKED,
         "or -o: .exr, .png or .jpg; may be repeated (NAME-render.png)"),
    FLAG("o", "FILE", words, outputs, WRITING | ASKED, NULL),
    FLAG("passes", "A,B,C", text, render.passes, COMMAND_RENDER | COMMAND_INFO | ASKED,
         "extra passes, listed below"),
    FLAG("denoise", "", switch, denoise, WRITING | ASKED, "with Open Image Denoise 2"),
    FLAG("denoise-quality", "Q", denoise_quality, denoiser.quality, WRITING | ASKED,
         "high, balanced or fast"),
    FLAG("denoise-prefilter", "P", prefilter, denoiser.prefilter, WRITING | ASKED,
         "for noise in the guides: fast, none or accurate"),
    FLAG("denoise-guides", "G", guides, denoiser.guides, WRITING | ASKED, "both, albedo or none"),
    FLAG("denoise-device", "D", denoise_device, denoise_device, WRITING | ASKED,
         "cpu or gpu (gpu, unless --device is cpu)"),
    FLAG("half", "", switch, output.half, WRITING | ASKED,
         "store an EXR's colours as half floats"),
    FLAG("view", "V", text, output.view_name, WRITING,
         "for PNG and JPEG: standard, agx, neutral, or an OpenColorIO view"),
    FLAG("look", "L", text, output.look, WRITING, "an OpenColorIO look"),
    FLAG("display", "D", text, output.display, WRITING, "an OpenColorIO display"),
    FLAG("ocio", "FILE", text, session.ocio_config, WRITING | LOADING | COMMAND_SERVE,
         "the OpenColorIO configuration ($OCIO)"),
    FLAG("exposure", "STOPS", stops, output.exposure, WRITING, "brighten a PNG or JPEG"),
    FLAG("dither", "X", amount, output.dither, WRITING, "hide banding in 8 bits; 1 is usual"),
    FLAG("bits", "8|16", bits, output.png_bits, WRITING, "a PNG's depth (8)"),
    FLAG("quality", "N", quality, output.jpeg_quality, WRITING, "a JPEG's quality (90)"),
    FLAG("preview", "FILE", text, preview, TRACING, "keep a picture up to date while rendering"),
    FLAG("stats", "FILE", text, stats, TRACING | ASKED, "write times and sizes as JSON"),

    HEADING("Picture (the scene's own settings are the defaults)"),
    FLAG("width", "W", count, render.width, LOADING | ASKED, "in pixels"),
    FLAG("height", "H", count, render.height, LOADING | ASKED, "in pixels"),
    FLAG("region", "X,Y,W,H", region, render.region, COMMAND_RENDER | COMMAND_INFO,
         "render only this part, counted from the top left"),
    FLAG("samples", "N", count, render.samples, LOADING | ASKED,
         "for each pixel, at most (128 if the scene names none)"),
    FLAG("seed", "N", seed, render, LOADING | ASKED, "another seed gives other noise"),
    FLAG("noise-threshold", "X", threshold, render.noise_threshold, LOADING | ASKED,
         "stop sampling a pixel at this noise; 0 never does"),
    FLAG("time-limit", "SECONDS", seconds, render.time_limit, TRACING | ASKED,
         "stop rendering after this"),
    FLAG("strict", "", switch, session.strict, LOADING | COMMAND_SERVE,
         "any warning about the scene is an error"),

    HEADING("Staging"),
    FLAG("camera", "NAME", text, camera, LOADING, "a model's camera, by name or index"),
    FLAG("environment", "FILE", text, environment, LOADING,
         "light the scene with an equirectangular picture"),
    FLAG("frames", "A..B", frames, frames, TRACING, "an animation, as in -o frame-####.png"),
    FLAG("fps", "N", rate, frame_rate, TRACING, "its frames a second (24)"),
    FLAG("turntable", "N", count, turntable, COMMAND_RENDER, "circle the scene in N frames"),

    HEADING("Baking"),
    FLAG("type", "T", text, render.bake, COMMAND_BAKE,
         "combined, ao, normal, object_normal, diffuse, glossy, emission, roughness"),
    FLAG("object", "NAME", text, render.bake_object, COMMAND_BAKE, "whose UV map to bake into"),
    FLAG("margin", "N", index, render.bake_margin, COMMAND_BAKE, "pixels around each island (16)"),

    HEADING("Long renders"),
    FLAG("checkpoint", "FILE", text, render.checkpoint, TRACING | ASKED,
         "save progress there, and go on from it if it exists"),
    FLAG("checkpoint-every", "S", seconds, render.checkpoint_seconds, TRACING | ASKED,
         "seconds between saves (300)"),
    FLAG("sample-offset", "N", index, render.sample_offset, TRACING,
         "start at sample N, to merge parts afterwards"),
    FLAG("mpi", "", switch, mpi, TRACING, "share the frame over MPI; mpirun implies it"),

    HEADING("Devices"),
    FLAG("device", "D", text, session.devices, ON_DEVICES,
         "cpu, opencl, opencl:N, or several with commas between"),
    FLAG("threads", "N", index, session.threads, ON_DEVICES, "of the CPU; 0 is every core"),
    FLAG("kernel", "split|mega", kernel, session.kernel, ON_DEVICES, "how OpenCL traces paths"),
    FLAG("layout", "soa|aos", layout, session.layout, ON_DEVICES, "how it stores them"),
    FLAG("memory-limit", "SIZE", bytes, session.memory_limit, ON_DEVICES,
         "the most device memory to use, such as 64M or 2G"),
    FLAG("texture-cache", "WHEN", text, texture_cache, LOADING,
 "read textures by tiles and mip levels: on, off or auto"),
    FLAG("tile-size", "N", index, render.tile_size, TRACING | ASKED,
         "render in tiles of N x N pixels"),
    FLAG("profile", "", switch, session.profile, TRACING,
         "print each stage's time, launches and queue fill"),
    FLAG("test", "", switch, test, COMMAND_DEVICES,
         "with devices: render on each and compare with the CPU"),
    FLAG("list-devices", "", switch, list_devices, ANY, "the same as cleave devices"),

    HEADING("Serving"),
    FLAG("interactive", "", switch, session.interactive, COMMAND_SERVE,
         "restart quickly, and use the CPU while a GPU's programs build"),
    FLAG("animation", "", switch, session.animation, COMMAND_SERVE,
         "things will move between renders"),
    FLAG("pixels", "", switch, sends_pixels, ASKED, "in a request: send the picture as it refines"),
    FLAG("drafts", "", switch, drafts, ASKED, "in a request: likewise, from a low resolution"),
    FLAG("show-pass", "NAME", text, shown_pass, ASKED,
         "in a request: those two send this one of its passes"),
    FLAG("send-passes", "", switch, sends_passes, ASKED,
         "in a request: send the finished passes, in place of an output"),

    HEADING("Other"),
    FLAG("quiet", "", switch, quiet, ANY, "print only warnings and errors"),
    FLAG("version", "", switch, version, ANY, "print the version"),
    FLAG("help", "", switch, help, ANY, "or -h: print this"),
    FLAG("h", "", switch, help, ANY, NULL),

    /* Flags of Cycles' standalone program, new and old. */
    FLAG("tile-width", "N", index, render.tile_size, TRACING, NULL),
    FLAG("tile-height", "N", index, render.tile_size, TRACING, NULL),
    FLAG("background", "", unused_switch, command, ANY, NULL),
    FLAG("debug", "", unused_switch, command, ANY, NULL),
    FLAG("verbose", "N", unused, command, ANY, NULL),
    FLAG("log-level", "LEVEL", unused, command, ANY, NULL),
    FLAG("shadingsys", "svm", shading, command, ANY, NULL),
};
/* clang-format on */

const Flag *flag_find(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i].name && strlen(flags[i].name) == length &&
            strncmp(flags[i].name, name, length) == 0) {
            return &flags[i];
        }
    }
    return NULL;
}

/* The letters that two words share at their starts and their ends. */
static size_t similarity(const char *a, size_t a_length, const char *b)
{
    const size_t b_length = strlen(b);
    const size_t shorter = a_length < b_length ? a_length : b_length;
    size_t front = 0;
    size_t back = 0;
    while (front < shorter && a[front] == b[front]) {
        front++;
    }
    while (front + back < shorter && a[a_length - 1 - back] == b[b_length - 1 - back]) {
        back++;
    }
    return front + back;
}

const Flag *flag_nearest(const char *name, size_t length)
{
    const Flag *nearest = NULL;
    size_t best = length / 2 > 2 ? length / 2 : 2;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const size_t shared = flags[i].name ? similarity(name, length, flags[i].name) : 0;
        if (shared > best) {
            nearest = &flags[i];
            best = shared;
        }
    }
    return nearest;
}

static void print_passes(FILE *stream)
{
    fputs("\nPasses:\n ", stream);
    int column = 0;
    for (size_t i = 1; cleave_pass_name(i); i++) {
        if (column + strlen(cleave_pass_name(i)) > 80) {
            fputs("\n ", stream);
            column = 0;
        }
        column += fprintf(stream, " %s", cleave_pass_name(i));
    }
    fputc('\n', stream);
}

void print_help(FILE *stream)
{
    fputs("Usage: cleave SCENE [flags]             render a scene\n"
          "       cleave info SCENE [flags]        describe it, without rendering\n"
          "       cleave bake SCENE [flags]        render into an object's UV map\n"
          "       cleave merge -o OUT PART.exr...  join parts made with --sample-offset\n"
          "       cleave serve [flags]             render for another program, through pipes\n"
          "       cleave devices [--test]          list the devices\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const Flag *flag = &flags[i];
        if (!flag->name) {
            fprintf(stream, "\n%s:\n", flag->help);
        } else if (flag->help) {
            const int used = fprintf(stream, "  --%s %s", flag->name, flag->placeholder);
            fprintf(stream, "%*s%s\n", HELP_COLUMN - used, "", flag->help);
        }
    }
    print_passes(stream);
    fputs("\nExit status: 0 done, 1 bad input or a failed render, 2 wrong usage, 128 + a signal.\n",
          stream);
}

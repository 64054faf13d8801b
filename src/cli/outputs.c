/* Checks the output paths before a render, and writes and denoises pictures after it. */
#include "cli/outputs.h"

#include "cli/stats.h"
#include "cli/terminal.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return a && b &&
           (strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                                  first.st_dev == second.st_dev && first.st_ino == second.st_ino));
}

/* Writing `path`, which may be NULL, must not destroy the scene or the checkpoint. */
static bool check_distinct(const Options *options, const char *path)
{
    const char *scene = options->command == COMMAND_MERGE ? NULL : options->inputs.items[0];
    const char *clash = is_same_file(path, scene)                        ? "scene"
                        : is_same_file(path, options->render.checkpoint) ? "checkpoint"
                                                                         : NULL;
    if (clash) {
        print_error("%s: it is the %s, and cannot be an output too", path, clash);
    }
    return !clash;
}

int outputs_check(const Options *options)
{
    cleave_error error;
    for (size_t i = 0; i <= options->outputs.count; i++) {
        const char *path =
            i < options->outputs.count ? options->outputs.items[i] : options->preview;
        if (!check_distinct(options, path)) {
            return EXIT_USAGE;
        }
        if (path && !cleave_picture_check_path(path, &error)) {
            return report_failure(&error);
        }
    }
    if (!check_distinct(options, options->stats)) {
        return EXIT_USAGE;
    }
    if (options->denoise && !cleave_denoiser_check(&error)) {
        return report_failure(&error);
    }
    return !options->stats || stats_check_path(options->stats) ? EXIT_DONE : EXIT_FAILED;
}

static bool write_one(const cleave_picture *picture, const char *path,
                      const cleave_output_options *output)
{
    cleave_error error;
    if (!cleave_picture_write(picture, path, output, &error)) {
        report_failure(&error);
        return false;
    }
    print_status("Wrote %s", path);
    return true;
}

static bool write_beside(const cleave_picture *picture, const char *path, const char *pass,
                         cleave_output_options output)
{
    char label[256];
    snprintf(label, sizeof label, "%s", pass);
    for (char *letter = label; *letter; letter++) {
        *letter = isalnum((unsigned char)*letter) ? (char)tolower((unsigned char)*letter) : '_';
    }
    const char *extension = strrchr(path, '.');
    char beside[PATH_MAX + sizeof label];
    snprintf(beside, sizeof beside, "%.*s.%s%s", (int)(extension - path), path, label, extension);
    output.pass = pass;
    return write_one(picture, beside, &output);
}

static bool is_exr(const char *path)
{
    return strcasecmp(strrchr(path, '.'), ".exr") == 0;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Not a matte, which only floats can hold, nor what is there only for the denoiser. */
static bool is_worth_a_file(const Options *options, const char *pass)
{
    return !starts_with(pass, "Crypto") &&
           !(options->denoise && (starts_with(pass, "Denoising") || starts_with(pass, "Noisy")));
}

bool outputs_write(const Options *options, const cleave_picture *picture)
{
    bool ok = true;
    for (size_t i = 0; i < options->outputs.count; i++) {
        const char *path = options->outputs.items[i];
        ok &= write_one(picture, path, &options->output);
        for (size_t k = 1; !is_exr(path) && cleave_picture_pass(picture, k); k++) {
            const char *pass = cleave_picture_pass(picture, k)->name;
            ok &= !is_worth_a_file(options, pass) ||
                  write_beside(picture, path, pass, options->output);
        }
    }
    return ok;
}

bool outputs_denoise(const Options *options, cleave_picture *picture)
{
    if (!options->denoise) {
        return true;
    }
    print_status("Denoising");
    cleave_error error;
    if (!cleave_picture_denoise(picture, &error)) {
        print_error("%s; the picture that was written is not denoised", error.message);
        return false;
    }
    return outputs_write(options, picture);
}

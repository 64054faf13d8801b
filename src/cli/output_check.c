/* Lists every file that a command will write, and refuses one that has another use. */
#include "cli/output_check.h"

#include "base/filesystem.h"
#include "cli/outputs.h"
#include "cli/stats.h"
#include "cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 1024 };

/* The same however the file's path is spelled. */
typedef struct FileIdentity {
    FileStatus status;     /* Of the file; of its folder if it is yet to be made. */
    char name[NAME_BYTES]; /* In that folder, or empty. */
    const char *use;
} FileIdentity;

typedef struct FileClaims {
    const cleave_scene *scene;
    FileIdentity *items;
    size_t count;
} FileClaims;

/* False for what no writing can lose, such as /dev/stdout or a file in a missing folder. */
static bool identify(const char *path, FileIdentity *file)
{
    file->name[0] = 0;
    if (file_status(path, &file->status)) {
        return file->status.is_regular;
    }
    char place[PATH_BYTES + 1];
    if (!path_follow_links(path, place)) {
        return false;
    }
    char *name = place + path_folder_length(place);
    snprintf(file->name, sizeof file->name, "%s", name);
    memcpy(name, ".", sizeof ".");
    return file_status(place, &file->status);
}

/* `path` may be NULL. */
static bool claim(FileClaims *claims, const char *path, const char *use)
{
    FileIdentity file;
    if (!path || !identify(path, &file)) {
        return true;
    }
    file.use = use;
    const char *other = cleave_scene_uses_file(claims->scene, path) ? "used by the scene" : NULL;
    for (size_t i = 0; i < claims->count; i++) {
        const FileIdentity *earlier = &claims->items[i];
        if (is_same_file(&earlier->status, &file.status) && strcmp(earlier->name, file.name) == 0) {
            other = earlier->use;
        }
    }
    if (other) {
        print_error("%s: it is %s, and cannot be %s too", path, other, use);
        return false;
    }
    claims->items[claims->count++] = file;
    return true;
}

/* The preview may be an output, since it ends with the same pixels. */
static bool is_an_output(const Options *options, const char *path)
{
    bool found = false;
    for (size_t i = 0; path && i < options->outputs.count; i++) {
        found |= strcmp(options->outputs.items[i], path) == 0;
    }
    return found;
}

/* `scene` and `picture` may be NULL. A merge may replace one of its parts, which it holds whole. */
static int check_distinct(const Options *options, const cleave_scene *scene,
                          const cleave_picture *picture)
{
    size_t passes = 1;
    while (picture && cleave_picture_pass(picture, passes)) {
        passes++;
    }
    const size_t singles = 4; /* The scene, the checkpoint, the preview and the statistics. */
    FileClaims claims = {
        .items = calloc(options->outputs.count * passes + singles, sizeof(FileIdentity))};
    if (!claims.items) {
        print_error("out of memory");
        return EXIT_FAILED;
    }
    const bool has_scene = options->command != COMMAND_MERGE && options->inputs.count;
    bool ok = claim(&claims, has_scene ? options->inputs.items[0] : NULL, "the scene");
    claims.scene = scene;
    ok = ok && claim(&claims, options->render.checkpoint, "the checkpoint");
    for (size_t i = 0; ok && i < options->outputs.count; i++) {
        const char *path = options->outputs.items[i];
        ok = claim(&claims, path, "an output");
        for (size_t k = 1; ok && k < passes; k++) {
            char beside[PASS_FILE_BYTES];
            ok = !pass_file_name(options, picture, k, path, beside) ||
                 claim(&claims, beside, "the file of a pass");
        }
    }
    ok = ok && claim(&claims, options->stats, "the statistics") &&
         (is_an_output(options, options->preview) ||
          claim(&claims, options->preview, "the preview"));
    free(claims.items);
    return ok ? EXIT_DONE : EXIT_USAGE;
}

int outputs_check(const Options *options)
{
    const int status = check_distinct(options, NULL, NULL);
    if (status != EXIT_DONE) {
        return status;
    }
    cleave_error error;
    for (size_t i = 0; i <= options->outputs.count; i++) {
        const char *path =
            i < options->outputs.count ? options->outputs.items[i] : options->preview;
        if (path && !cleave_picture_check_path(path, &error)) {
            return report_failure(&error);
        }
    }
    const char *view = options->output.view_name;
    if ((outputs_have_pass_files(options) || options->preview || (view && *view)) &&
        !cleave_output_options_check(&options->output, print_log, NULL, &error)) {
        return report_failure(&error);
    }
    /* A server keeps its denoiser, and has no time to open another for each request. */
    if (options->denoise && options->command != COMMAND_REQUEST && !cleave_denoiser_check(&error)) {
        return report_failure(&error);
    }
    return !options->stats || stats_check_path(options->stats) ? EXIT_DONE : EXIT_FAILED;
}

/* Options that give no outline give no render either, and the session says why. */
int outputs_check_scene(const Options *options, const cleave_scene *scene)
{
    cleave_picture *outline = outputs_have_pass_files(options)
                                  ? cleave_picture_outline(scene, &options->render, NULL)
                                  : NULL;
    const int status = check_distinct(options, scene, outline);
    const bool ok = status != EXIT_DONE || !outline || outputs_warn_of_mattes(options, outline);
    cleave_picture_destroy(outline);
    return ok ? status : EXIT_FAILED;
}

int outputs_check_passes(const Options *options, const cleave_picture *picture)
{
    return check_distinct(options, NULL, picture);
}

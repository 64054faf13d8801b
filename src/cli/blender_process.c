/* Starts Blender, relays its reports, and sees that neither it nor its files outlive a signal. */
#include "cli/blender_process.h"

#include "base/clock.h"
#include "base/console.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/filesystem.h"
#include "base/tool.h"
#include "cli/options.h"
#include "cli/terminal.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define REPORT_MARK "@cleave\t" /* Then a kind, a tab and a text. Other lines are Blender's. */

typedef struct FilePath {
    char text[PATH_BYTES + 64];
} FilePath;

typedef struct BlenderReports {
    bool is_done, has_declined;
    char failure[sizeof(cleave_error)], last_words[512];
} BlenderReports;

static atomic_int caught_signal;

bool needs_blender(const char *path)
{
    const char *extension = strrchr(path, '.');
    static const char *const endings[] = {".blend", ".usd", ".usda", ".usdc", ".usdz", ".abc"};
    bool found = false;
    for (size_t i = 0; extension && i < COUNT_OF(endings); i++) {
        found |= strcasecmp(extension, endings[i]) == 0;
    }
    return found;
}

static FilePath path_in(const char *folder, const char *name)
{
    FilePath path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static void note_signal(int number)
{
    caught_signal = number;
    tool_kill();
}

bool blender_open(BlenderProcess *blender, cleave_error *error)
{
    *blender = (BlenderProcess){0};
    signals_borrow(note_signal);
    const bool has_folder = folder_create_temporary(blender->folder);
    if (has_folder) {
        blender->words = stream_open(path_in(blender->folder, "words").text, OPEN_WRITE);
    }
    if (!blender->words) {
        error_set(error, CLEAVE_ERROR_FILE, "%s: cannot write: %s", blender->folder,
                  strerror(errno));
        *blender->folder = has_folder ? *blender->folder : 0;
        blender_close(blender);
    }
    return blender->words;
}

void blender_add_flag(BlenderProcess *blender, const char *name, const char *value)
{
    fprintf(blender->words, "%s=%s%c", name, value ? value : "", 0);
}

/* Beside the program in a build folder, or under share/ when it is installed or bundled. */
static bool find_converter(BlenderProcess *blender, FilePath *converter, cleave_error *error)
{
    static const char *const places[] = {"blender/cleave/convert.py",
                                         "../share/cleave/blender/cleave/convert.py"};
    char program[PATH_BYTES] = "";
    const int folder_length = program_path(program) ? path_folder_length(program) : 0;
    blender_add_flag(blender, "program", program);
    for (size_t i = 0; folder_length && i < COUNT_OF(places); i++) {
        program[folder_length - 1] = 0;
        *converter = path_in(program, places[i]);
        if (file_is_readable(converter->text)) {
            return true;
        }
    }
    return FAIL(error, CLEAVE_ERROR_FILE, "the converter for .blend files is missing: %s/%s",
                program, places[1]);
}

static void take_line(char *line, const char *path, BlenderReports *reports)
{
    line[strcspn(line, "\r\n")] = 0;
    char *text = strstr(line, REPORT_MARK);
    if (!text) {
        if (*line) {
            snprintf(reports->last_words, sizeof reports->last_words, "%s", line);
        }
        return;
    }
    char *kind = text + strlen(REPORT_MARK);
    char *message = kind + strcspn(kind, "\t");
    if (*message) {
        *message++ = 0;
    }
    if (strcmp(kind, "status") == 0) {
        print_status("%s", message);
    } else if (strcmp(kind, "warning") == 0) {
        print_error("warning: %s: %s", path, message);
    } else if (strcmp(kind, "difference") == 0) {
        printf("%-12s %s\n", "Differs", message);
    } else if (strcmp(kind, "error") == 0) {
        snprintf(reports->failure, sizeof reports->failure, "%s", message);
    }
    reports->is_done |= strcmp(kind, "done") == 0;
    reports->has_declined |= strcmp(kind, "declined") == 0;
}

/* Returns an errno. */
static int follow(const char *const *command, const char *folder, const char *path,
                  BlenderReports *reports)
{
    FILE *output = tool_start(command, folder);
    if (!output) {
        return errno;
    }
    char line[1 << 14];
    while (!caught_signal && fgets(line, sizeof line, output)) {
        take_line(line, path, reports);
    }
    tool_finish(output);
    return 0;
}

bool blender_run(BlenderProcess *blender, const char *task, const char *path, cleave_error *error)
{
    FilePath converter;
    if (!file_is_readable(path)) {
        return FAIL(error, CLEAVE_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
    }
    if (!find_converter(blender, &converter, error)) {
        return false;
    }
    blender_add_flag(blender, "task", task);
    blender_add_flag(blender, "file", path);
    if (fflush(blender->words) || ferror(blender->words)) {
        return FAIL(error, CLEAVE_ERROR_FILE, "%s: cannot write: %s", blender->folder,
                    strerror(errno));
    }
    const char *program = environment_text("CLEAVE_BLENDER");
    program = program ? program : "blender";
    const char *name = program + path_folder_length(program);
    const char *const in_python[] = {program, converter.text, "--", blender->folder, NULL};
    const char *const in_blender[] = {program,
                                      "--background",
                                      "--factory-startup",
                                      "--disable-autoexec",
                                      "--python",
                                      converter.text,
                                      "--",
                                      blender->folder,
                                      NULL};
    const bool is_python = strncmp(name, "python", strlen("python")) == 0;
    BlenderReports reports = {0};
    const int failure = follow(is_python ? in_python : in_blender, blender->folder, path, &reports);
    if (failure) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                    "%s: cannot start %s: %s; put Blender on the PATH, or set CLEAVE_BLENDER to it "
                    "or to a Python that has bpy",
                    path, program, strerror(failure));
    }
    blender->has_declined = reports.has_declined;
    if (*reports.failure) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: %s", path, reports.failure);
    }
    return reports.is_done ||
           FAIL(error, CLEAVE_ERROR_INPUT, "%s: %s ended early; its last words were:\n%s", path,
                program, reports.last_words);
}

void blender_close(BlenderProcess *blender)
{
    enum { REMOVALS = 50 };
    if (blender->words) {
        fclose(blender->words);
    }
    /* A renderer that has lost its Blender may still be writing there. */
    for (int i = 0; *blender->folder && i < REMOVALS && file_exists(blender->folder); i++) {
        clock_sleep(i ? 0.1 : 0);
        folder_remove(blender->folder);
    }
    signals_give_back();
    if (caught_signal) {
        print_error("interrupted");
        _Exit(EXIT_SIGNAL + caught_signal);
    }
}

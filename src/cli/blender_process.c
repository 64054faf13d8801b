/* Starts Blender, relays its reports, and sees that neither it nor its files outlive a signal. */
#include "cli/blender_process.h"

#include "cli/options.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#define REPORT_MARK "@cleave\t" /* Then a kind, a tab and a text. Other lines are Blender's. */

typedef struct FilePath {
    char text[PATH_MAX + 64];
} FilePath;

typedef struct BlenderReports {
    bool is_done, has_declined;
    char failure[sizeof(cleave_error)], last_words[512];
} BlenderReports;

static const int ending_signals[BLENDER_SIGNALS] = {SIGINT, SIGTERM, SIGHUP};
static atomic_int caught_signal, running_child;
/* Blender's standard input. The add-on ends when it closes, also behind a wrapper script. */
static atomic_int lifeline = -1;

bool is_blend_file(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".blend") == 0;
}

static FilePath path_in(const char *folder, const char *name)
{
    FilePath path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

__attribute__((format(printf, 3, 4))) static bool fail(cleave_error *error, cleave_status status,
                                                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static void end_child(void)
{
    const int child = atomic_exchange(&running_child, 0);
    const int input = atomic_exchange(&lifeline, -1);
    if (child) {
        kill(child, SIGKILL);
    }
    if (input >= 0) {
        close(input);
    }
}

static void note_signal(int number)
{
    caught_signal = number;
    end_child();
}

bool blender_open(BlenderProcess *blender, cleave_error *error)
{
    *blender = (BlenderProcess){0};
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (int i = 0; i < BLENDER_SIGNALS; i++) {
        sigaction(ending_signals[i], NULL, &blender->earlier[i]);
        if (blender->earlier[i].sa_handler != SIG_IGN) { /* As under nohup. */
            sigaction(ending_signals[i], &action, NULL);
        }
    }
    const char *parent = getenv("TMPDIR");
    FilePath folder = path_in(parent && *parent ? parent : "/tmp", "cleave-XXXXXX");
    if (mkdtemp(folder.text) && realpath(folder.text, blender->folder)) {
        blender->words = fopen(path_in(blender->folder, "words").text, "we");
    }
    if (!blender->words) {
        fail(error, CLEAVE_ERROR_FILE, "%s: cannot write: %s", folder.text, strerror(errno));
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
    char program[PATH_MAX] = "";
    char *slash =
        readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? strrchr(program, '/') : NULL;
    blender_add_flag(blender, "program", program);
    for (size_t i = 0; slash && i < COUNT_OF(places); i++) {
        *slash = 0;
        *converter = path_in(program, places[i]);
        if (access(converter->text, R_OK) == 0) {
            return true;
        }
    }
    return fail(error, CLEAVE_ERROR_FILE, "the converter for .blend files is missing: %s/%s",
                program, places[1]);
}

/* Ours, with `setting` for TMPDIR. The caller frees the list. */
static char **environment_with(char *setting)
{
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **list = (char **)calloc(count + 2, sizeof *list);
    size_t used = 0;
    for (size_t i = 0; list && i < count; i++) {
        if (strncmp(environ[i], "TMPDIR=", strlen("TMPDIR=")) != 0) {
            list[used++] = environ[i];
        }
    }
    if (list) {
        list[used] = setting;
    }
    return list;
}

/* Returns an errno. The caller closes `output`, if it is not negative. */
static int spawn(const char *const *command, const char *folder, pid_t *child, int *output)
{
    int in[2] = {-1, -1};
    int out[2] = {-1, -1};
    FilePath setting;
    snprintf(setting.text, sizeof setting.text, "TMPDIR=%s", folder);
    char **environment = environment_with(setting.text);
    posix_spawn_file_actions_t actions;
    int failure = !environment || pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC)
                      ? errno
                      : posix_spawn_file_actions_init(&actions);
    if (!failure) {
        posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, out[1], STDERR_FILENO);
        failure =
            posix_spawnp(child, command[0], &actions, NULL, (char *const *)command, environment);
        posix_spawn_file_actions_destroy(&actions);
    }
    free((void *)environment);
    close(in[0]);
    close(out[1]);
    *output = out[0];
    lifeline = in[1];
    running_child = failure ? 0 : *child;
    return failure;
}

static void take_line(char *line, const char *path, BlenderReports *reports)
{
    line[strcspn(line, "\n")] = 0;
    char *text = strstr(line, REPORT_MARK);
    if (!text) {
        if (*line) {
            snprintf(reports->last_words, sizeof reports->last_words, "%s", line);
        }
        return;
    }
    text += strlen(REPORT_MARK);
    const char *kind = strsep(&text, "\t");
    const char *message = text ? text : "";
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
    pid_t child = 0;
    int output = -1;
    const int failure = spawn(command, folder, &child, &output);
    FILE *stream = fdopen(output, "r");
    char *line = NULL;
    size_t room = 0;
    while (!failure && stream && !caught_signal && getline(&line, &room, stream) > 0) {
        take_line(line, path, reports);
    }
    free(line);
    end_child();
    if (stream) {
        fclose(stream);
    }
    if (!failure) {
        waitpid(child, NULL, 0);
    }
    return failure;
}

bool blender_run(BlenderProcess *blender, const char *task, const char *path, cleave_error *error)
{
    FilePath converter;
    if (access(path, R_OK) != 0) {
        return fail(error, CLEAVE_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
    }
    if (!find_converter(blender, &converter, error)) {
        return false;
    }
    blender_add_flag(blender, "task", task);
    blender_add_flag(blender, "file", path);
    if (fflush(blender->words) || ferror(blender->words)) {
        return fail(error, CLEAVE_ERROR_FILE, "%s: cannot write: %s", blender->folder,
                    strerror(errno));
    }
    const char *program = getenv("CLEAVE_BLENDER");
    program = program && *program ? program : "blender";
    const char *name = strrchr(program, '/') ? strrchr(program, '/') + 1 : program;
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
        return fail(error, CLEAVE_ERROR_UNSUPPORTED,
                    "%s: cannot start %s: %s; put Blender on the PATH, or set CLEAVE_BLENDER to it "
                    "or to a Python that has bpy",
                    path, program, strerror(failure));
    }
    blender->has_declined = reports.has_declined;
    if (*reports.failure) {
        return fail(error, CLEAVE_ERROR_INPUT, "%s: %s", path, reports.failure);
    }
    return reports.is_done ||
           fail(error, CLEAVE_ERROR_INPUT, "%s: %s ended early; its last words were:\n%s", path,
                program, reports.last_words);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    remove(path);
    return 0;
}

void blender_close(BlenderProcess *blender)
{
    enum { REMOVALS = 50, PAUSE_MICROSECONDS = 100000 };
    if (blender->words) {
        fclose(blender->words);
    }
    /* A renderer that has lost its Blender may still be writing there. */
    for (int i = 0; *blender->folder && i < REMOVALS && access(blender->folder, F_OK) == 0; i++) {
        usleep(i ? PAUSE_MICROSECONDS : 0);
        nftw(blender->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    }
    for (int i = 0; i < BLENDER_SIGNALS; i++) {
        sigaction(ending_signals[i], &blender->earlier[i], NULL);
    }
    if (caught_signal) {
        print_error("interrupted");
        _Exit(EXIT_SIGNAL + caught_signal);
    }
}

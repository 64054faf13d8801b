/* Loads a .blend file by running Blender to export it into a temporary folder. */
#include "cli/blend.h"

#include "cli/options.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct FilePath {
    char text[PATH_MAX + 64];
} FilePath;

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

/* Beside the program in a build folder, or under share/ when it is installed or bundled. */
static bool find_converter(FilePath *converter, cleave_error *error)
{
    static const char *const places[] = {"blender/cleave/convert.py",
                                         "../share/cleave/blender/cleave/convert.py"};
    char program[PATH_MAX] = "";
    char *slash =
        readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? strrchr(program, '/') : NULL;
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

/* What it prints goes to the file `log`. Returns an errno. */
static int run(const char *const *command, const char *log, int *status)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) {
        return failure;
    }
    pid_t child = 0;
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    failure = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!failure && waitpid(child, status, 0) < 0) {
        failure = errno == EINTR ? 0 : errno;
    }
    return failure;
}

/* The end of a text file, or false when there is no such file. */
static bool read_end(FilePath path, char *text, size_t size)
{
    FILE *file = fopen(path.text, "rb");
    if (!file) {
        return false;
    }
    fseek(file, 1 - (long)size, SEEK_END); /* A shorter file is read from its start. */
    text[fread(text, 1, size - 1, file)] = 0;
    fclose(file);
    return true;
}

static bool convert(const char *path, const char *folder, cleave_error *error)
{
    FilePath converter;
    if (!find_converter(&converter, error)) {
        return false;
    }
    const char *blender = getenv("CLEAVE_BLENDER");
    blender = blender && *blender ? blender : "blender";
    const char *name = strrchr(blender, '/') ? strrchr(blender, '/') + 1 : blender;
    const FilePath scene = path_in(folder, "scene.xml");
    const char *const in_python[] = {blender, converter.text, "--", path, scene.text, NULL};
    const char *const in_blender[] = {blender,
                                      "--background",
                                      "--factory-startup",
                                      "--disable-autoexec",
                                      "--python",
                                      converter.text,
                                      "--",
                                      path,
                                      scene.text,
                                      NULL};
    int status = 0;
    const int failure = run(strncmp(name, "python", strlen("python")) == 0 ? in_python : in_blender,
                            path_in(folder, "log").text, &status);
    if (failure) {
        return fail(error, CLEAVE_ERROR_UNSUPPORTED,
                    "%s: cannot start %s: %s; put Blender on the PATH, or set CLEAVE_BLENDER to it "
                    "or to a Python that has bpy",
                    path, blender, strerror(failure));
    }
    char text[1024] = "";
    if (read_end(path_in(folder, "scene.xml.error"), text, sizeof text)) {
        return fail(error, CLEAVE_ERROR_INPUT, "%s: %s", path, text);
    }
    if (access(scene.text, R_OK) != 0) {
        read_end(path_in(folder, "log"), text, sizeof text);
        return fail(error, CLEAVE_ERROR_INPUT, "%s: %s did not export it; its last words were:\n%s",
                    path, blender, text);
    }
    return true;
}

static bool pass_on_warnings(const char *path, const char *folder,
                             const cleave_load_options *options, cleave_error *error)
{
    FILE *file = fopen(path_in(folder, "scene.xml.warnings").text, "r");
    char line[1024];
    bool ok = true;
    while (ok && file && fgets(line, sizeof line, file)) {
        cleave_error warning;
        fail(&warning, CLEAVE_ERROR_INPUT, "%s: %.*s", path, (int)strcspn(line, "\n"), line);
        if (options->strict) {
            *error = warning;
            ok = false;
        } else if (options->log) {
            options->log(options->log_user, CLEAVE_LOG_WARNING, warning.message);
        }
    }
    if (file) {
        fclose(file);
    }
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

cleave_scene *load_any_scene(const char *path, const cleave_load_options *options,
                             cleave_error *error)
{
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".blend") != 0) {
        return cleave_scene_load(path, options, error);
    }
    if (access(path, R_OK) != 0) {
        fail(error, CLEAVE_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
        return NULL;
    }
    const char *parent = getenv("TMPDIR");
    FilePath folder = path_in(parent && *parent ? parent : "/tmp", "cleave-XXXXXX");
    if (!mkdtemp(folder.text)) {
        fail(error, CLEAVE_ERROR_FILE, "%s: cannot write: %s", folder.text, strerror(errno));
        return NULL;
    }
    const bool ok =
        convert(path, folder.text, error) && pass_on_warnings(path, folder.text, options, error);
    cleave_scene *scene =
        ok ? cleave_scene_load(path_in(folder.text, "scene.xml").text, options, error) : NULL;
    nftw(folder.text, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    return scene;
}

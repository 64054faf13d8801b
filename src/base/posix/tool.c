/* Runs another program on POSIX. */
#include "base/tool.h"

#include "base/posix/spawning.h"
#include "base/system.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static pid_t started;
static atomic_int running;
/* Its standard input. It can end when that closes, also behind a wrapper script. */
static atomic_int lifeline = -1;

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

/* Returns an errno. */
static int spawn(const char *const *command, const char *folder, int input, int output)
{
    char setting[sizeof "TMPDIR=" + PATH_BYTES];
    snprintf(setting, sizeof setting, "TMPDIR=%s", folder);
    char **environment = environment_with(setting);
    posix_spawn_file_actions_t actions;
    int failure = environment ? posix_spawn_file_actions_init(&actions) : ENOMEM;
    if (!failure) {
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
        failure =
            posix_spawnp(&started, command[0], &actions, NULL, (char *const *)command, environment);
        posix_spawn_file_actions_destroy(&actions);
    }
    free((void *)environment);
    return failure;
}

FILE *tool_start(const char *const *command, const char *folder)
{
    int in[2] = {-1, -1};
    int out[2] = {-1, -1};
    FILE *output = private_pipe(in) && private_pipe(out) ? fdopen(out[0], "r") : NULL;
    const int failure = output ? spawn(command, folder, in[0], out[1]) : errno;
    close(in[0]);
    close(out[1]);
    if (output && !failure) {
        lifeline = in[1];
        running = started;
        return output;
    }
    close(in[1]);
    (void)(output ? fclose(output) : close(out[0]));
    errno = failure;
    return NULL;
}

void tool_kill(void)
{
    const int child = atomic_exchange(&running, 0);
    const int input = atomic_exchange(&lifeline, -1);
    if (child) {
        kill(child, SIGKILL);
    }
    if (input >= 0) {
        close(input);
    }
}

void tool_finish(FILE *output)
{
    tool_kill();
    fclose(output);
    waitpid(started, NULL, 0);
}

/* Helper processes on POSIX. A child's standard input is one end of a pair of sockets, which
 * carries bytes both ways. */
#include "base/process.h"

#include "base/clock.h"
#include "base/posix/spawning.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool spawn(pid_t *id, char *const *command, int channel)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&actions)) {
        return false;
    }
    bool ok = !posix_spawnattr_init(&attributes);
    if (ok) {
        ok = !posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) &&
             !posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO) &&
             !posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) &&
             !posix_spawn(id, command[0], &actions, &attributes, command, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return ok;
}

bool process_start(Process *child, const char *program, const char *argument)
{
    int ends[2];
    if (!private_sockets(ends)) {
        return false;
    }
    const char *const command[] = {program, argument, NULL};
    pid_t id = 0;
    const bool ok = spawn(&id, (char *const *)command, ends[1]);
    close(ends[1]);
    if (!ok) {
        close(ends[0]);
        return false;
    }
    *child = (Process){.id = id, .input = ends[0], .output = ends[0]};
    return true;
}

MessageResult process_read(const Process *other, void *bytes, size_t size, double deadline)
{
    struct pollfd channel = {.fd = (int)other->input, .events = POLLIN};
    for (size_t done = 0; done < size;) {
        const double left = deadline - clock_seconds();
        if (poll(&channel, 1, (int)(1000 * fmin(fmax(left, 0), 1000))) <= 0) {
            if (left <= 0) {
                return MESSAGE_LATE;
            }
            continue;
        }
        const ssize_t got = recv(channel.fd, (char *)bytes + done, size - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return MESSAGE_ENDED;
        }
        done += (size_t)MAX(got, 0);
    }
    return MESSAGE_RECEIVED;
}

bool process_write(const Process *other, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent =
            send((int)other->output, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += (size_t)MAX(sent, 0);
    }
    return true;
}

int process_stop(Process *child, double seconds)
{
    const pid_t id = (pid_t)child->id;
    const double deadline = clock_seconds() + seconds;
    shutdown((int)child->output, SHUT_WR);
    /* The embedding program may reap children itself. Then the wait fails, and nothing is killed.
     */
    int status = 0;
    while (waitpid(id, &status, WNOHANG) == 0) {
        if (clock_seconds() >= deadline) {
            kill(-id, SIGKILL);
        }
        clock_sleep(0.002);
    }
    close((int)child->output);
    *child = (Process){0};
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void *end_with_parent(void *unused)
{
    /* With no events asked for, only a hang-up ends the wait. */
    struct pollfd channel = {.fd = STDIN_FILENO};
    while (poll(&channel, 1, -1) < 0 && errno == EINTR) {
    }
    (void)unused;
    _exit(1);
}

bool process_attach_parent(Process *parent)
{
    int type = 0;
    socklen_t size = sizeof type;
    pthread_t watcher;
    *parent = (Process){.input = STDIN_FILENO, .output = STDIN_FILENO};
    return !getsockopt(STDIN_FILENO, SOL_SOCKET, SO_TYPE, &type, &size) &&
           !pthread_create(&watcher, NULL, end_with_parent, NULL) && !pthread_detach(watcher);
}

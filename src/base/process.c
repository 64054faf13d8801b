/* Helper processes on POSIX. A child's standard input is one end of a pair of sockets, which
 * carries messages both ways: each is its size as 64 bits, and then its bytes. */
#include "base/process.h"

#include "base/clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST_MESSAGE = 1 << 30 };

static char *program_in(const char *folder, const char *folder_end, const char *subfolder,
                        const char *name)
{
    char *path =
        string_format(NULL, "%.*s%s/%s", (int)(folder_end - folder), folder, subfolder, name);
    if (path && access(path, X_OK) != 0) {
        memory_free(path);
        return NULL;
    }
    return path;
}

char *process_find_program(const char *name)
{
    static const char marker = 0;
    Dl_info library;
    /* A relative path would be taken from wherever the working folder is by now. */
    if (!dladdr(&marker, &library) || !library.dli_fname || library.dli_fname[0] != '/') {
        return NULL;
    }
    const char *path = library.dli_fname;
    const char *file = strrchr(path, '/');
    if (strncmp(file, "/libcleave", strlen("/libcleave")) != 0) {
        return NULL;
    }
    char *beside = program_in(path, file, "", name);
    /* The library may be in PREFIX/lib, PREFIX/lib64 or PREFIX/lib/ARCHITECTURE. */
    const char *prefix_end = NULL;
    for (const char *at = strstr(path, "/lib"); at < file; at = strstr(at + 1, "/lib")) {
        prefix_end = at;
    }
    return beside || !prefix_end ? beside : program_in(path, prefix_end, "/bin", name);
}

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
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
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
    *child = (Process){id, ends[0]};
    return true;
}

static MessageResult receive_bytes(const Process *other, void *bytes, size_t size, double deadline)
{
    struct pollfd channel = {.fd = (int)other->channel, .events = POLLIN};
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

MessageResult process_receive(const Process *other, ByteArray *message, double seconds)
{
    const double deadline = clock_seconds() + seconds;
    uint64_t size = 0;
    const MessageResult result = receive_bytes(other, &size, sizeof size, deadline);
    message->count = 0;
    if (result != MESSAGE_RECEIVED) {
        return result;
    }
    if (size > LARGEST_MESSAGE || !ARRAY_RESIZE(message, size + 1, NULL)) {
        return MESSAGE_ENDED;
    }
    message->count = size;
    return receive_bytes(other, message->items, size, deadline);
}

static bool send_bytes(const Process *other, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent =
            send((int)other->channel, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += (size_t)MAX(sent, 0);
    }
    return true;
}

bool process_send(const Process *other, const void *bytes, size_t size)
{
    const uint64_t length = size;
    return send_bytes(other, &length, sizeof length) && send_bytes(other, bytes, size);
}

int process_stop(Process *child, double seconds)
{
    const pid_t id = (pid_t)child->id;
    const double deadline = clock_seconds() + seconds;
    shutdown((int)child->channel, SHUT_WR);
    /* The embedding program may reap children itself. Then the wait fails, and nothing is killed.
     */
    int status = 0;
    while (waitpid(id, &status, WNOHANG) == 0) {
        if (clock_seconds() >= deadline) {
            kill(-id, SIGKILL);
        }
        clock_sleep(0.002);
    }
    close((int)child->channel);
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
    *parent = (Process){.channel = STDIN_FILENO};
    return !getsockopt(STDIN_FILENO, SOL_SOCKET, SO_TYPE, &type, &size) &&
           !pthread_create(&watcher, NULL, end_with_parent, NULL) && !pthread_detach(watcher);
}

bool process_try_lock(ProcessLock *lock, const char *path)
{
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    *lock = (ProcessLock){file, file >= 0};
    if (lock->is_held && flock(file, LOCK_EX | LOCK_NB)) {
        const bool is_taken = errno == EWOULDBLOCK;
        process_unlock(lock);
        return !is_taken;
    }
    return true;
}

void process_unlock(ProcessLock *lock)
{
    if (lock->is_held) {
        close((int)lock->handle);
        lock->is_held = false;
    }
}

void machine_name(char *name, size_t size)
{
    if (gethostname(name, size)) {
        snprintf(name, size, "machine");
    }
}

uint64_t machine_memory_bytes(void)
{
    return (uint64_t)MAX(sysconf(_SC_PHYS_PAGES), 0) * (uint64_t)sysconf(_SC_PAGESIZE);
}

/* The program's streams and signals on POSIX. */
#include "base/console.h"

#include "base/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

enum { DEFAULT_COLUMNS = 80, ENDING_SIGNALS = 3 };

static const int ending_signals[ENDING_SIGNALS] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction earlier_actions[ENDING_SIGNALS];

char **program_start(int *count, char **arguments)
{
    /* A closed log must not end a render, and a limit on file size is to be an ordinary error. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    (void)count;
    return arguments;
}

bool program_path(char path[PATH_BYTES])
{
#ifdef __APPLE__
    char started[PATH_BYTES];
    return !_NSGetExecutablePath(started, &(uint32_t){sizeof started}) && realpath(started, path);
#else
    return realpath("/proc/self/exe", path) != NULL;
#endif
}

int console_columns(void)
{
    const char *terminal = environment_text("TERM");
    if (!isatty(STDOUT_FILENO) || (terminal && strcmp(terminal, "dumb") == 0)) {
        return 0;
    }
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    return window.ws_col ? window.ws_col : DEFAULT_COLUMNS;
}

FILE *console_take_output(void)
{
    const int descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return descriptor < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ? NULL
                                                                    : fdopen(descriptor, "w");
}

int64_t console_read(void *bytes, size_t size, bool waits)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, waits ? -1 : 0) <= 0) {
        return 0;
    }
    const ssize_t got = read(STDIN_FILENO, bytes, size);
    return got > 0 ? got : got < 0 && errno == EINTR ? 0 : -1;
}

void signals_catch(SignalHandler *handler)
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void signals_borrow(SignalHandler *handler)
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    for (int i = 0; i < ENDING_SIGNALS; i++) {
        sigaction(ending_signals[i], NULL, &earlier_actions[i]);
        if (earlier_actions[i].sa_handler != SIG_IGN) { /* As under nohup. */
            sigaction(ending_signals[i], &action, NULL);
        }
    }
}

void signals_give_back(void)
{
    for (int i = 0; i < ENDING_SIGNALS; i++) {
        sigaction(ending_signals[i], &earlier_actions[i], NULL);
    }
}

/* Reads request lines from standard input, and writes replies to standard output. */
#include "cli/serve/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static FILE *replies;
static char unread[REQUEST_BYTES];
static size_t unread_size;
static bool is_overlong; /* The start of the line that is arriving has been dropped. */

void channel_send_with(const void *bytes, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    flockfile(replies);
    vfprintf(replies, format, arguments);
    fputc('\n', replies);
    if (size) {
        fwrite(bytes, 1, size, replies);
    }
    fflush(replies);
    funlockfile(replies);
    va_end(arguments);
}

static void send_message(const char *kind, const char *text)
{
    do {
        const size_t length = strcspn(text, "\n");
        channel_send("%s\t%.*s", kind, (int)length, text);
        text += length + (text[length] != 0);
    } while (*text);
}

bool channel_open(void)
{
    const int descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    replies = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!replies || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        print_error("cannot answer on standard output: %s", strerror(errno));
        return false;
    }
    terminal_set_listener(send_message);
    channel_send("cleave\t%d\t%s", PROTOCOL_VERSION, cleave_version());
    return true;
}

static ReceiveResult take_line(char *line, const char *end)
{
    const size_t length = (size_t)(end - unread);
    memcpy(line, unread, length);
    line[length] = 0;
    unread_size -= length + 1;
    memmove(unread, end + 1, unread_size);
    const ReceiveResult result = is_overlong ? RECEIVED_TOO_MUCH : RECEIVED_LINE;
    is_overlong = false;
    return result;
}

ReceiveResult channel_receive(char line[REQUEST_BYTES], bool waits)
{
    for (;;) {
        const char *end = memchr(unread, '\n', unread_size);
        if (end) {
            return take_line(line, end);
        }
        if (unread_size == sizeof unread) {
            is_overlong = true;
            unread_size = 0;
        }
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        if (poll(&input, 1, waits ? -1 : 0) <= 0) {
            return RECEIVED_NOTHING;
        }
        const ssize_t got = read(STDIN_FILENO, unread + unread_size, sizeof unread - unread_size);
        if (got <= 0) {
            return got < 0 && errno == EINTR ? RECEIVED_NOTHING : RECEIVED_END;
        }
        unread_size += (size_t)got;
    }
}

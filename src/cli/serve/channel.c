/* Reads request lines from standard input, and writes replies to standard output. */
#include "cli/serve/channel.h"

#include "base/console.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static FILE *replies;
static pthread_mutex_t reply_lock = PTHREAD_MUTEX_INITIALIZER;
static char unread[REQUEST_BYTES];
static size_t unread_size;
static bool is_overlong; /* The start of the line that is arriving has been dropped. */

void channel_send_with(const ReplyBytes *parts, size_t count, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&reply_lock);
    vfprintf(replies, format, arguments);
    fputc('\n', replies);
    for (size_t i = 0; i < count; i++) {
        fwrite(parts[i].bytes, 1, parts[i].size, replies);
    }
    fflush(replies);
    pthread_mutex_unlock(&reply_lock);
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
    replies = console_take_output();
    if (!replies) {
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
        const int64_t got = console_read(unread + unread_size, sizeof unread - unread_size, waits);
        if (got <= 0) {
            return got ? RECEIVED_END : RECEIVED_NOTHING;
        }
        unread_size += (size_t)got;
    }
}

/* The lines that `cleave serve` reads and writes; docs/serve.md describes them. */
#ifndef CLEAVE_CLI_SERVE_CHANNEL_H
#define CLEAVE_CLI_SERVE_CHANNEL_H

#include "cli/terminal.h"

enum { PROTOCOL_VERSION = 1, REQUEST_BYTES = 1 << 14 };

/* Takes standard output for replies, since drivers print on it, and greets the client. From then on
 * the terminal's messages are replies too. */
bool channel_open(void);

typedef struct ReplyBytes {
    const void *bytes;
    size_t size;
} ReplyBytes;

/* Sends one line, followed by the bytes of `count` parts. Any thread may. */
void channel_send_with(const ReplyBytes *parts, size_t count, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define channel_send(...) channel_send_with(NULL, 0, __VA_ARGS__)

typedef enum ReceiveResult {
    RECEIVED_NOTHING,
    RECEIVED_LINE,
    RECEIVED_TOO_MUCH,
    RECEIVED_END
} ReceiveResult;

/* Gives the next whole line, without its end. Unless it `waits`, there may be none yet. */
ReceiveResult channel_receive(char line[REQUEST_BYTES], bool waits);

#endif

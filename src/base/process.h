/* Helper processes, and messages to and from them. Everything that the library knows about the
 * system's processes is behind this header. */
#ifndef CLEAVE_BASE_PROCESS_H
#define CLEAVE_BASE_PROCESS_H

#include "base/array.h"

#include <stdio.h>

/* The other end of a conversation: a child or, inside one, its parent. */
typedef struct Process {
    int64_t id; /* Of a child. */
    intptr_t input, output;
    intptr_t job; /* On Windows, what ends a child with its parent. */
} Process;

typedef enum MessageResult { MESSAGE_RECEIVED, MESSAGE_ENDED, MESSAGE_LATE } MessageResult;

/* The path of the program of that name that was built or installed with the shared library, for the
 * caller to free. NULL if there is none, or if this code was linked statically. */
char *process_find_program(const char *name);

/* The child gets no signals from the terminal, and its standard output is dropped. */
bool process_start(Process *child, const char *program, const char *argument);

/* Gives the child `seconds` to end by itself, and then kills it. Returns the signal that ended it,
 * or 0. */
int process_stop(Process *child, double seconds);

/* For a child to call once. From then on it ends as soon as its parent does. */
bool process_attach_parent(Process *parent);

bool process_send(const Process *other, const void *bytes, size_t size);

/* Replaces `message`. A zero byte follows the last. A failure to allocate counts as the end. */
MessageResult process_receive(const Process *other, ByteArray *message, double seconds);

/* The bytes under those messages. `deadline` is on clock_seconds' clock. */
bool process_write(const Process *other, const void *bytes, size_t size);
MessageResult process_read(const Process *other, void *bytes, size_t size, double deadline);

/* A lock that other processes respect, and that ends with this one at the latest. */
typedef struct ProcessLock {
    FILE *file; /* NULL unless it is held. */
} ProcessLock;

/* False only if another holds it: where the file cannot be made or locked, none can. */
bool process_try_lock(ProcessLock *lock, const char *path);
void process_unlock(ProcessLock *lock);

#endif

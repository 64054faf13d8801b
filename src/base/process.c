/* Finds helper programs, and frames their messages: each is its size as 64 bits, and then its
 * bytes. The rest of process.h is each system's own. */
#include "base/process.h"

#include "base/clock.h"
#include "base/filesystem.h"
#include "base/library.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_MESSAGE = 1 << 30 };

static char *program_in(const char *folder, const char *folder_end, const char *subfolder,
                        const char *name)
{
    char *path = string_format(NULL, "%.*s%s/%s" PROGRAM_SUFFIX, (int)(folder_end - folder), folder,
                               subfolder, name);
    if (path && !file_exists(path)) {
        memory_free(path);
        return NULL;
    }
    return path;
}

char *process_find_program(const char *name)
{
    char path[PATH_BYTES];
    if (!library_own_path(path)) {
        return NULL;
    }
    const char *file = path + path_folder_length(path) - 1;
    if (strncmp(file + 1, "libcleave", strlen("libcleave")) != 0) {
        return NULL;
    }
    char *beside = program_in(path, file, "", name);
    /* The library may be in PREFIX/lib, PREFIX/lib64 or PREFIX/lib/ARCHITECTURE. */
    const char *prefix_end = NULL;
    for (const char *at = strstr(path, "/lib"); at && at < file; at = strstr(at + 1, "/lib")) {
        prefix_end = at;
    }
    return beside || !prefix_end ? beside : program_in(path, prefix_end, "/bin", name);
}

MessageResult process_receive(const Process *other, ByteArray *message, double seconds)
{
    const double deadline = clock_seconds() + seconds;
    uint64_t size = 0;
    const MessageResult result = process_read(other, &size, sizeof size, deadline);
    message->count = 0;
    if (result != MESSAGE_RECEIVED) {
        return result;
    }
    if (size > LARGEST_MESSAGE || !ARRAY_RESIZE(message, size + 1, NULL)) {
        return MESSAGE_ENDED;
    }
    message->count = size;
    return process_read(other, message->items, size, deadline);
}

bool process_send(const Process *other, const void *bytes, size_t size)
{
    const uint64_t length = size;
    return process_write(other, &length, sizeof length) && process_write(other, bytes, size);
}

bool process_try_lock(ProcessLock *lock, const char *path)
{
    lock->file = stream_open(path, OPEN_LOCK);
    if (lock->file && !stream_lock(lock->file, false)) {
        const bool is_taken = errno == EAGAIN;
        process_unlock(lock);
        return !is_taken;
    }
    return true;
}

void process_unlock(ProcessLock *lock)
{
    if (lock->file) {
        fclose(lock->file);
        lock->file = NULL;
    }
}

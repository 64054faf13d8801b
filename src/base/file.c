/* Reads whole files, and writes them atomically through a temporary file. */
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* As Linux has it. */

static bool fail_file(Error *error, const char *path, const char *action, int number)
{
    return FAIL(error, CLEAVE_ERROR_FILE, "%s: cannot %s: %s", path, action, strerror(number));
}

static bool read_all(int descriptor, const char *path, ByteArray *contents, Error *error)
{
    struct stat status;
    if (fstat(descriptor, &status)) {
        return fail_file(error, path, "read", errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL(error, CLEAVE_ERROR_FILE, "%s: cannot read: not a regular file", path);
    }
    const size_t size = (size_t)status.st_size;
    if (!array_reserve(ARRAY_PARTS(contents), size + 1, error)) {
        return false;
    }
    while (contents->count < size) {
        const ssize_t got =
            read(descriptor, contents->items + contents->count, size - contents->count);
        if (got == 0) {
            break;
        }
        if (got < 0 && errno != EINTR) {
            return fail_file(error, path, "read", errno);
        }
        contents->count += (size_t)MAX(got, 0);
    }
    contents->items[contents->count] = 0;
    return true;
}

bool file_read(const char *path, ByteArray *contents, Error *error)
{
    /* Without O_NONBLOCK, opening a named pipe would hang before it could be refused. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return fail_file(error, path, "read", errno);
    }
    const bool ok = read_all(descriptor, path, contents, error);
    close(descriptor);
    if (!ok) {
        ARRAY_FREE(contents);
    }
    return ok;
}

static void release(OutputFile *output)
{
    memory_free(output->path);
    memory_free(output->temporary_path);
    *output = (OutputFile){0};
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Unlike realpath, this follows a link to a file that is yet to be made. */
static char *follow_links(const char *path, Error *error)
{
    char *current = string_copy(path, error);
    for (int links = 0; current && links < MAX_LINKS; links++) {
        char target[PATH_MAX] = "";
        if (readlink(current, target, sizeof target - 1) < 0) {
            return current;
        }
        char *next = string_format(error, "%.*s%s", target[0] == '/' ? 0 : folder_length(current),
                                   current, target);
        memory_free(current);
        current = next;
    }
    if (current) {
        fail_file(error, path, "write", ELOOP);
    }
    memory_free(current);
    return NULL;
}

/* The lock tells a draft that is being written from one that was abandoned. False if the draft was
 * taken for abandoned, and removed, in the moment before it was locked. */
static bool lock_draft(FILE *stream)
{
    struct stat status;
    return flock(fileno(stream), LOCK_EX) || fstat(fileno(stream), &status) || status.st_nlink;
}

/* Machines that share a folder can share a process number too, so a taken name is skipped. */
static bool create_temporary(OutputFile *output, Error *error)
{
    static atomic_uint serial;
    for (;;) {
        memory_free(output->temporary_path);
        output->temporary_path =
            string_format(error, "%s.%ld-%u.tmp", output->path, (long)getpid(), serial++);
        if (!output->temporary_path) {
            return false;
        }
        output->stream = fopen(output->temporary_path, "wbxe");
        if (!output->stream && errno != EEXIST) {
            return fail_file(error, output->path, "write", errno);
        }
        if (output->stream && lock_draft(output->stream)) {
            return true;
        }
        if (output->stream) {
            fclose(output->stream);
        }
    }
}

static bool is_draft_of(const char *entry, const char *name)
{
    int end = 0;
    if (strncmp(entry, name, strlen(name)) != 0) {
        return false;
    }
    const char *rest = entry + strlen(name);
    (void)sscanf(rest, ".%*[0-9]-%*[0-9].tmp%n", &end);
    return end && !rest[end];
}

/* Those of a process that was killed, whose locks ended with it. */
static void remove_abandoned_drafts(const char *path)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s.", folder_length(path), path);
    DIR *folder = opendir(name);
    if (!folder) {
        return;
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const int draft =
            is_draft_of(entry->d_name, path + folder_length(path))
                ? openat(dirfd(folder), entry->d_name, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW)
                : -1;
        if (draft >= 0 && !flock(draft, LOCK_EX | LOCK_NB)) {
            unlinkat(dirfd(folder), entry->d_name, 0);
        }
        if (draft >= 0) {
            close(draft);
        }
    }
    closedir(folder);
}

bool output_open(OutputFile *output, const char *path, Error *error)
{
    *output = (OutputFile){0};
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return FAIL(error, CLEAVE_ERROR_FILE, "%s: cannot write: not a regular file", path);
    }
    output->path = follow_links(path, error);
    if (!output->path || !create_temporary(output, error)) {
        release(output);
        return false;
    }
    return true;
}

bool output_commit(OutputFile *output, Error *error)
{
    /* Closing ends the lock, so it comes last. fsync has reported what it could. */
    const bool ok = !fflush(output->stream) && !ferror(output->stream) &&
                    !fsync(fileno(output->stream)) && !rename(output->temporary_path, output->path);
    if (!ok) {
        fail_file(error, output->path, "write", errno);
        unlink(output->temporary_path);
    }
    fclose(output->stream);
    release(output);
    return ok;
}

void output_discard(OutputFile *output)
{
    fclose(output->stream);
    unlink(output->temporary_path);
    release(output);
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error)
{
    OutputFile output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    if (size) {
        fwrite(bytes, 1, size, output.stream);
    }
    return output_commit(&output, error);
}

bool file_check_writable(const char *path, Error *error)
{
    OutputFile output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    remove_abandoned_drafts(output.path);
    output_discard(&output);
    return true;
}

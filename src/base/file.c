/* Reads whole files, and writes them atomically through a temporary file. */
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* Machines that share a folder can share a process number too, so a taken name is skipped. */
static bool create_temporary(OutputFile *output, Error *error)
{
    static atomic_uint serial;
    do {
        memory_free(output->temporary_path);
        output->temporary_path =
            string_format(error, "%s.%ld-%u.tmp", output->path, (long)getpid(), serial++);
        if (!output->temporary_path) {
            return false;
        }
        output->stream = fopen(output->temporary_path, "wbxe");
    } while (!output->stream && errno == EEXIST);
    return output->stream || fail_file(error, output->path, "write", errno);
}

bool output_open(OutputFile *output, const char *path, Error *error)
{
    *output = (OutputFile){0};
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return FAIL(error, CLEAVE_ERROR_FILE, "%s: cannot write: not a regular file", path);
    }
    output->path = string_copy(path, error);
    if (!output->path || !create_temporary(output, error)) {
        release(output);
        return false;
    }
    return true;
}

bool output_commit(OutputFile *output, Error *error)
{
    bool ok = !fflush(output->stream) && !ferror(output->stream) && !fsync(fileno(output->stream));
    ok = !fclose(output->stream) && ok;
    ok = ok && !rename(output->temporary_path, output->path);
    if (!ok) {
        fail_file(error, output->path, "write", errno);
        unlink(output->temporary_path);
    }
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
    output_discard(&output);
    return true;
}

/* Reads whole files, and writes them atomically through a temporary file. */
#include "base/file.h"

#include "base/machine.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

static bool fail_file(Error *error, const char *path, const char *action, int number)
{
    return FAIL(error, CLEAVE_ERROR_FILE, "%s: cannot %s: %s", path, action, strerror(number));
}

FILE *input_open(const char *path, FileStatus *status, Error *error)
{
    FILE *stream = stream_open(path, OPEN_READ);
    if (!stream || !stream_status(stream, status)) {
        fail_file(error, path, "read", errno);
    } else if (!status->is_regular) {
        error_set(error, CLEAVE_ERROR_FILE, "%s: cannot read: not a regular file", path);
    } else {
        return stream;
    }
    if (stream) {
        fclose(stream);
    }
    return NULL;
}

bool file_read_part(const char *path, uint64_t offset, size_t size, ByteArray *contents,
                    Error *error)
{
    FileStatus status;
    FILE *stream = input_open(path, &status, error);
    if (!stream) {
        return false;
    }
    offset = MIN(offset, status.size);
    size = MIN(size, status.size - offset);
    bool ok = array_reserve(ARRAY_PARTS(contents), size + 1, error);
    if (ok) {
        ok = fseeko(stream, (int64_t)offset, SEEK_SET) == 0;
        contents->count = ok ? fread(contents->items, 1, size, stream) : 0;
        contents->items[contents->count] = 0;
        ok = (ok && !ferror(stream)) || fail_file(error, path, "read", errno);
    }
    fclose(stream);
    if (!ok) {
        ARRAY_FREE(contents);
    }
    return ok;
}

bool file_read(const char *path, ByteArray *contents, Error *error)
{
    return file_read_part(path, 0, SIZE_MAX, contents, error);
}

static void release(OutputFile *output)
{
    memory_free(output->path);
    memory_free(output->temporary_path);
    *output = (OutputFile){0};
}

/* The lock tells a draft that is being written from one that was abandoned. False if the draft was
 * taken for abandoned, and removed, in the moment before it was locked. */
static bool lock_draft(FILE *stream)
{
    FileStatus status;
    return !stream_lock(stream, true) || !stream_status(stream, &status) || status.links;
}

/* Machines that share a folder can share a process number too, so a taken name is skipped. */
static bool create_temporary(OutputFile *output, Error *error)
{
    static atomic_uint serial;
    for (;;) {
        memory_free(output->temporary_path);
        output->temporary_path =
            string_format(error, "%s.%" PRId64 "-%u.tmp", output->path, process_id(), serial++);
        if (!output->temporary_path) {
            return false;
        }
        output->stream = stream_open(output->temporary_path, OPEN_NEW);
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

static void remove_if_abandoned(void *name, const char *entry, const char *path)
{
    FILE *draft = is_draft_of(entry, name) ? stream_open(path, OPEN_PROBE) : NULL;
    if (draft && stream_lock(draft, false)) {
        file_remove(path);
    }
    if (draft) {
        fclose(draft);
    }
}

/* Those of a process that was killed, whose locks ended with it. */
static void remove_abandoned_drafts(char *path)
{
    char folder[PATH_BYTES];
    snprintf(folder, sizeof folder, "%.*s.", path_folder_length(path), path);
    folder_visit(folder, remove_if_abandoned, path + path_folder_length(path));
}

bool output_open(OutputFile *output, const char *path, Error *error)
{
    *output = (OutputFile){0};
    FileStatus status;
    if (file_status(path, &status) && !status.is_regular) {
        return FAIL(error, CLEAVE_ERROR_FILE, "%s: cannot write: not a regular file", path);
    }
    char end[PATH_BYTES];
    if (!path_follow_links(path, end)) {
        return fail_file(error, path, "write", errno);
    }
    output->path = string_copy(end, error);
    if (!output->path || !create_temporary(output, error)) {
        release(output);
        return false;
    }
    return true;
}

bool output_commit(OutputFile *output, Error *error)
{
    /* Closing ends the lock, so it comes last. The sync has reported what it could. */
    const bool ok = !fflush(output->stream) && !ferror(output->stream) &&
                    stream_sync(output->stream) &&
                    file_rename(output->temporary_path, output->path);
    if (!ok) {
        fail_file(error, output->path, "write", errno);
        file_remove(output->temporary_path);
    }
    fclose(output->stream);
    release(output);
    return ok;
}

void output_discard(OutputFile *output)
{
    fclose(output->stream);
    file_remove(output->temporary_path);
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

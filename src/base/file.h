/* Whole files in and out. Output appears by rename, so a failure leaves an earlier file whole. */
#ifndef CLEAVE_BASE_FILE_H
#define CLEAVE_BASE_FILE_H

#include "base/array.h"
#include "base/filesystem.h"

#include <stdio.h>

/* Opens a regular file for reading. The caller closes it. */
FILE *input_open(const char *path, FileStatus *status, Error *error);

/* Reads a regular file into `contents`, which must be empty. A zero byte follows the last. */
bool file_read(const char *path, ByteArray *contents, Error *error);

/* As file_read, but only `size` bytes from `offset` on, or as many as there are. */
bool file_read_part(const char *path, uint64_t offset, size_t size, ByteArray *contents,
                    Error *error);

typedef struct OutputFile {
    FILE *stream;
    char *path;
    char *temporary_path; /* Beside `path`; a library that wants a name may write here instead. */
} OutputFile;

/* Follows symbolic links. Every successful open is ended by one commit or one discard. */
bool output_open(OutputFile *output, const char *path, Error *error);

/* Checks every write made so far, flushes to the disk and renames. Discards on failure. */
bool output_commit(OutputFile *output, Error *error);
void output_discard(OutputFile *output);

bool file_write(const char *path, const void *bytes, size_t size, Error *error);

/* Fails as file_write would for a missing or read-only folder, and leaves nothing behind. It also
 * removes the temporary files of `path` that a killed process left. */
bool file_check_writable(const char *path, Error *error);

#endif

/* The system's files and folders. Whatever fails sets errno. base/file.h has the usual uses. */
#ifndef CLEAVE_BASE_FILESYSTEM_H
#define CLEAVE_BASE_FILESYSTEM_H

#include "base/system.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct FileStatus {
    bool is_regular, is_folder;
    uint64_t device, inode; /* Together, the same however the path is spelled. */
    uint64_t size, links;
    int64_t modified, changed; /* Of its contents and of anything about it, in ns from 1970. */
} FileStatus;

/* These follow links. */
bool file_status(const char *path, FileStatus *status);
bool file_exists(const char *path);
bool file_is_readable(const char *path);

static inline bool is_same_file(const FileStatus *a, const FileStatus *b)
{
    return a->device == b->device && a->inode == b->inode;
}

typedef enum OpenMode {
    OPEN_READ,  /* A named pipe does not make this wait, so that it can be refused. */
    OPEN_WRITE, /* Makes the file, or empties it. */
    OPEN_NEW,   /* Fails with EEXIST if the name is taken. */
    OPEN_LOCK,  /* Only for stream_lock. Makes the file if there is none. */
    OPEN_PROBE  /* Only for stream_lock. Follows no link. */
} OpenMode;

/* The stream is binary, and no child process inherits it. */
FILE *stream_open(const char *path, OpenMode mode);
bool stream_status(FILE *stream, FileStatus *status);

/* Waits until what was flushed is on the disk. */
bool stream_sync(FILE *stream);

/* The lock keeps out only other locks, and ends when the stream is closed. Fails with EAGAIN if
 * another holds it and this one does not wait. */
bool stream_lock(FILE *stream, bool waits);

bool file_remove(const char *path);
bool file_set_modified(const char *path, int64_t seconds_from_1970);

/* Replaces `to` in one step. `from` may be open. */
bool file_rename(const char *from, const char *to);

bool folder_create(const char *path);

/* Makes a new folder among the system's temporary files, and gives its whole path. */
bool folder_create_temporary(char path[PATH_BYTES]);

/* Removes all that it can of the folder and its contents. It follows no link. */
void folder_remove(const char *path);

/* Calls `visit` for each entry but "." and "..". It may remove the entry. */
typedef void FolderVisitor(void *context, const char *name, const char *path);
void folder_visit(const char *path, FolderVisitor *visit, void *context);

bool path_is_absolute(const char *path);
bool path_is_link(const char *path);

/* The absolute path, without links, of a file that exists. */
bool path_real(const char *path, char real[PATH_BYTES]);

/* Follows the links that the last part is, also to a file that is yet to be made. */
bool path_follow_links(const char *path, char end[PATH_BYTES]);

/* The length of all before the last part, with the separator. */
static inline int path_folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length && !strchr(PATH_SEPARATORS, path[length - 1])) {
        length--;
    }
    return (int)length;
}

#endif

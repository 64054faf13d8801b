/* Files and folders on POSIX. */
#include "base/filesystem.h"

#include "base/environment.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { MAX_LINKS = 40 }; /* As Linux has it. */
_Static_assert(PATH_BYTES >= PATH_MAX, "realpath fills a whole PATH_MAX");

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static bool describe(const struct stat *file, FileStatus *status)
{
    *status = (FileStatus){.is_regular = S_ISREG(file->st_mode),
                           .is_folder = S_ISDIR(file->st_mode),
                           .device = (uint64_t)file->st_dev,
                           .inode = file->st_ino,
                           .size = (uint64_t)file->st_size,
                           .links = file->st_nlink,
                           .modified = nanoseconds(file->st_mtim),
                           .changed = nanoseconds(file->st_ctim)};
    return true;
}

bool file_status(const char *path, FileStatus *status)
{
    struct stat file;
    return stat(path, &file) == 0 && describe(&file, status);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_readable(const char *path)
{
    return access(path, R_OK) == 0;
}

FILE *stream_open(const char *path, OpenMode mode)
{
    static const int flags[] = {[OPEN_READ] = O_RDONLY | O_NONBLOCK,
                                [OPEN_WRITE] = O_WRONLY | O_CREAT | O_TRUNC,
                                [OPEN_NEW] = O_WRONLY | O_CREAT | O_EXCL,
                                [OPEN_LOCK] = O_RDWR | O_CREAT,
                                [OPEN_PROBE] = O_RDWR | O_NONBLOCK | O_NOFOLLOW};
    const int descriptor = open(path, flags[mode] | O_CLOEXEC, 0666);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, mode == OPEN_READ ? "r" : "w");
    if (!stream && descriptor >= 0) {
        close(descriptor);
    }
    return stream;
}

bool stream_status(FILE *stream, FileStatus *status)
{
    struct stat file;
    return fstat(fileno(stream), &file) == 0 && describe(&file, status);
}

bool stream_sync(FILE *stream)
{
    return fsync(fileno(stream)) == 0;
}

bool stream_lock(FILE *stream, bool waits)
{
    return flock(fileno(stream), waits ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
}

bool file_remove(const char *path)
{
    return unlink(path) == 0;
}

bool file_set_modified(const char *path, int64_t seconds_from_1970)
{
    const struct timespec times[2] = {{.tv_sec = seconds_from_1970}, {.tv_sec = seconds_from_1970}};
    /* In a folder that users share, only a file's owner may name the time. */
    return !utimensat(AT_FDCWD, path, times, 0) || !utimensat(AT_FDCWD, path, NULL, 0);
}

bool file_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool folder_create(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool folder_create_temporary(char path[PATH_BYTES])
{
    const char *parent = environment_text("TMPDIR");
    char real[PATH_BYTES];
    snprintf(path, PATH_BYTES, "%s/cleave-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(path)) {
        return false;
    }
    if (realpath(path, real)) {
        snprintf(path, PATH_BYTES, "%s", real);
    }
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void folder_visit(const char *path, FolderVisitor *visit, void *context)
{
    DIR *folder = opendir(path);
    if (!folder) {
        return;
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        char whole[PATH_BYTES];
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            snprintf(whole, sizeof whole, "%s/%s", path, entry->d_name) < PATH_BYTES) {
            visit(context, entry->d_name, whole);
        }
    }
    closedir(folder);
}

bool path_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool path_is_link(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0 && S_ISLNK(file.st_mode);
}

bool path_real(const char *path, char real[PATH_BYTES])
{
    return realpath(path, real) != NULL;
}

bool path_follow_links(const char *path, char end[PATH_BYTES])
{
    bool fits = snprintf(end, PATH_BYTES, "%s", path) < PATH_BYTES;
    for (int links = 0; fits && links < MAX_LINKS; links++) {
        char target[PATH_BYTES] = "";
        if (readlink(end, target, sizeof target - 1) < 0) {
            return true;
        }
        const int kept = path_is_absolute(target) ? 0 : path_folder_length(end);
        fits = kept + snprintf(end + kept, (size_t)(PATH_BYTES - kept), "%s", target) < PATH_BYTES;
    }
    errno = fits ? ELOOP : ENAMETOOLONG;
    return false;
}

/* Files and folders on Windows. Every file is opened so that others may read, write and rename it,
 * as on POSIX. */
#include "base/filesystem.h"

#include "base/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>

#define TICKS_AT_1970 116444736000000000 /* Windows counts 100 ns ticks from 1601. */

enum { RENAME_TRIES = 40, RENAME_PAUSE_MS = 50 };

static HANDLE open_handle(const char *path, DWORD rights, DWORD creation, DWORD flags)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    const WideText wide = wide_path(path);
    HANDLE file = CreateFileW(wide.text, rights, sharing, NULL, creation, flags, NULL);
    return win32_check(file != INVALID_HANDLE_VALUE) ? file : NULL;
}

/* A file or a folder. */
static HANDLE open_existing(const char *path, DWORD rights)
{
    return open_handle(path, rights, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

static bool close_handle(HANDLE file, bool result)
{
    CloseHandle(file);
    return result;
}

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static int64_t nanoseconds(LARGE_INTEGER ticks)
{
    return (int64_t)((uint64_t)(ticks.QuadPart - TICKS_AT_1970) * 100);
}

static DWORD final_path(HANDLE file, WideText *path)
{
    const DWORD length = GetFinalPathNameByHandleW(file, path->text, PATH_BYTES, 0);
    return length < PATH_BYTES ? length : 0;
}

/* Some network drives number no files. */
static uint64_t number_from_path(HANDLE file)
{
    WideText path;
    uint64_t hash = 0;
    for (DWORD i = final_path(file, &path); i--;) {
        hash = (hash ^ path.text[i]) * 0x100000001b3U;
    }
    return hash;
}

static bool describe(HANDLE file, FileStatus *status)
{
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    *status = (FileStatus){0};
    if (GetFileType(file) != FILE_TYPE_DISK) {
        return true;
    }
    if (!win32_check(GetFileInformationByHandle(file, &facts) &&
                     GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))) {
        return false;
    }
    const bool is_folder = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    const uint64_t number = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow;
    *status = (FileStatus){.is_regular = !is_folder,
                           .is_folder = is_folder,
                           .device = facts.dwVolumeSerialNumber,
                           .inode = number ? number : number_from_path(file),
                           .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                           .links = facts.nNumberOfLinks,
                           .modified = nanoseconds(times.LastWriteTime),
                           .changed = nanoseconds(times.ChangeTime)};
    return true;
}

bool file_status(const char *path, FileStatus *status)
{
    HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES);
    return file && close_handle(file, describe(file, status));
}

bool file_exists(const char *path)
{
    HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES);
    return file && close_handle(file, true);
}

bool file_is_readable(const char *path)
{
    HANDLE file = open_existing(path, GENERIC_READ);
    return file && close_handle(file, true);
}

FILE *stream_open(const char *path, OpenMode mode)
{
    static const DWORD creation[] = {[OPEN_WRITE] = CREATE_ALWAYS,
                                     [OPEN_NEW] = CREATE_NEW,
                                     [OPEN_LOCK] = OPEN_ALWAYS,
                                     [OPEN_PROBE] = OPEN_EXISTING};
    const DWORD flags = mode == OPEN_PROBE ? FILE_FLAG_OPEN_REPARSE_POINT : FILE_ATTRIBUTE_NORMAL;
    HANDLE file = mode == OPEN_READ ? open_existing(path, GENERIC_READ)
                                    : open_handle(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES,
                                                  creation[mode], flags);
    const int descriptor = file ? _open_osfhandle((intptr_t)file, _O_NOINHERIT) : -1;
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, mode == OPEN_READ ? "rb" : "wb");
    if (!stream && file) {
        (void)(descriptor < 0 ? CloseHandle(file) : _close(descriptor));
    }
    return stream;
}

bool stream_status(FILE *stream, FileStatus *status)
{
    return describe(handle_of(stream), status);
}

bool stream_sync(FILE *stream)
{
    return win32_check(FlushFileBuffers(handle_of(stream)));
}

/* Windows' locks keep out readers too, so this one is on a byte that no file reaches. */
bool stream_lock(FILE *stream, bool waits)
{
    OVERLAPPED place = {.OffsetHigh = 1 << 30};
    const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
    return win32_check(LockFileEx(handle_of(stream), flags, 0, 1, 0, &place));
}

bool file_remove(const char *path)
{
    const WideText wide = wide_path(path);
    return win32_check(DeleteFileW(wide.text));
}

bool file_set_modified(const char *path, int64_t seconds_from_1970)
{
    const uint64_t ticks = (uint64_t)(seconds_from_1970 * 10000000 + TICKS_AT_1970);
    const FILETIME time = {(DWORD)ticks, (DWORD)(ticks >> 32)};
    HANDLE file = open_existing(path, FILE_WRITE_ATTRIBUTES);
    return file && close_handle(file, win32_check(SetFileTime(file, NULL, NULL, &time)));
}

/* A file cannot be replaced while it is open, as a viewer or a virus scanner may briefly have it.
 */
bool file_rename(const char *from, const char *to)
{
    const WideText source = wide_path(from);
    const WideText target = wide_path(to);
    for (int tries = 1;; tries++) {
        if (win32_check(MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING))) {
            return true;
        }
        if (tries == RENAME_TRIES || (errno != EACCES && errno != EBUSY)) {
            return false;
        }
        Sleep(RENAME_PAUSE_MS);
    }
}

bool folder_create(const char *path)
{
    const WideText wide = wide_path(path);
    return win32_check(CreateDirectoryW(wide.text, NULL));
}

/* The folder for temporary files is the user's own, so the name need not be hard to guess. */
bool folder_create_temporary(char path[PATH_BYTES])
{
    static atomic_uint serial;
    WideText parent;
    *path = 0;
    if (!win32_check(GetTempPathW(PATH_BYTES, parent.text)) || !narrow_path(parent.text, path)) {
        return false;
    }
    const size_t length = strlen(path);
    do {
        snprintf(path + length, PATH_BYTES - length, "cleave-%lu-%u", GetCurrentProcessId(),
                 serial++);
        if (folder_create(path)) {
            return true;
        }
    } while (errno == EEXIST);
    return false;
}

static void remove_entry(void *context, const char *name, const char *path)
{
    (void)context;
    (void)name;
    if (!file_remove(path)) {
        folder_remove(path);
    }
}

void folder_remove(const char *path)
{
    const WideText wide = wide_path(path);
    if (!(GetFileAttributesW(wide.text) & FILE_ATTRIBUTE_REPARSE_POINT)) {
        folder_visit(path, remove_entry, NULL);
    }
    RemoveDirectoryW(wide.text);
}

void folder_visit(const char *path, FolderVisitor *visit, void *context)
{
    char whole[PATH_BYTES];
    snprintf(whole, sizeof whole, "%s/*", path);
    const WideText pattern = wide_path(whole);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern.text, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return;
    }
    do {
        char *name = narrow_copy(entry.cFileName);
        if (name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
            snprintf(whole, sizeof whole, "%s/%s", path, name) < PATH_BYTES) {
            visit(context, name, whole);
        }
        free(name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

bool path_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

/* Files in cloud folders are reparse points too, so the tag is asked. */
bool path_is_link(const char *path)
{
    FILE_ATTRIBUTE_TAG_INFO facts;
    const DWORD flags = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
    HANDLE file = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, flags);
    return file && close_handle(file, GetFileInformationByHandleEx(file, FileAttributeTagInfo,
                                                                   &facts, sizeof facts) &&
                                          facts.ReparseTag == IO_REPARSE_TAG_SYMLINK);
}

/* A drive that the system does not manage, such as a RAM disk, gives no final path. */
bool path_real(const char *path, char real[PATH_BYTES])
{
    WideText wide;
    HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES);
    if (file && !close_handle(file, final_path(file, &wide))) {
        wide = wide_path(path);
    }
    return file && narrow_path(wide.text, real);
}

/* Here a link to nothing is an error. */
bool path_follow_links(const char *path, char end[PATH_BYTES])
{
    if (path_is_link(path)) {
        return path_real(path, end);
    }
    errno = ENAMETOOLONG;
    return snprintf(end, PATH_BYTES, "%s", path) < PATH_BYTES;
}

/* Converts texts and errors between Windows' forms and ours. */
#include "base/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC"

/* A folder's path must leave room for a short name. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13, PREFIX_ROOM = 8 };

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

WideText wide_text(const char *text)
{
    WideText wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.text, PATH_BYTES)) {
        wide.text[0] = 0;
    }
    return wide;
}

WideText wide_path(const char *path)
{
    WideText wide = wide_text(path);
    wchar_t whole[PATH_BYTES - PREFIX_ROOM];
    const DWORD length = GetFullPathNameW(wide.text, ARRAYSIZE(whole), whole, NULL);
    if (!length || length >= ARRAYSIZE(whole)) {
        return wide;
    }
    const bool is_plain = length <= LONGEST_PLAIN_PATH || starts_with(whole, LONG_PREFIX) ||
                          starts_with(whole, L"\\\\.\\");
    const bool is_share = !is_plain && starts_with(whole, L"\\\\");
    wcscpy(wide.text, is_plain ? L"" : is_share ? LONG_SHARE_PREFIX : LONG_PREFIX);
    wcscat(wide.text, whole + is_share);
    return wide;
}

bool narrow_path(const wchar_t *wide, char path[PATH_BYTES])
{
    const bool is_share = starts_with(wide, LONG_SHARE_PREFIX L"\\");
    wide += is_share                         ? wcslen(LONG_SHARE_PREFIX)
            : starts_with(wide, LONG_PREFIX) ? wcslen(LONG_PREFIX)
                                             : 0;
    path[0] = '\\';
    return win32_check(
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, path + is_share, PATH_BYTES - 1, NULL, NULL));
}

char *narrow_copy(const wchar_t *wide)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = calloc((size_t)size + 1, 1);
    if (text) {
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    }
    return text;
}

static int errno_of(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
        return EBUSY;
    case ERROR_LOCK_VIOLATION:
        return EAGAIN;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER:
        return EINVAL;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    default:
        return EIO;
    }
}

bool win32_check(bool has_succeeded)
{
    if (!has_succeeded) {
        errno = errno_of(GetLastError());
    }
    return has_succeeded;
}

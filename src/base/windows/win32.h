/* Windows' own header, and the way between its texts and errors and ours. */
#ifndef CLEAVE_BASE_WINDOWS_WIN32_H
#define CLEAVE_BASE_WINDOWS_WIN32_H

#include "base/system.h"

#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <windows.h>

/* Empty if the text was too long, which every call then refuses. */
typedef struct WideText {
    wchar_t text[PATH_BYTES];
} WideText;

WideText wide_text(const char *text);

/* Absolute, and in the form that lifts the limit of 260 characters if it needs that. */
WideText wide_path(const char *path);

/* Drops that form's prefix again. */
bool narrow_path(const wchar_t *wide, char path[PATH_BYTES]);

/* The caller frees it with free(). NULL if memory has run out. */
char *narrow_copy(const wchar_t *wide);

/* Returns `has_succeeded`, and otherwise sets errno from Windows' last error. */
bool win32_check(bool has_succeeded);

/* Starts `command`, which ends with NULL, with these three as its standard streams and no other
 * handle of ours. It ends when `job` is closed. Returns the process, or NULL with errno set. */
HANDLE win32_spawn(const char *const *command, const HANDLE streams[3], HANDLE *job);

#endif

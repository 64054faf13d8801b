/* Opens DLLs. Neither the working folder nor the PATH is searched. */
#include "base/library.h"

#include "base/filesystem.h"
#include "base/windows/win32.h"

#include <stdlib.h>

/* What it needs in turn may lie beside it. */
static HMODULE open_at(const char *path)
{
    const WideText wide = wide_path(path);
    return LoadLibraryExW(wide.text, NULL,
                          LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

/* Another program's library, such as Blender's denoiser, expects that program's search: for what it
 * loads later in its own folder, and for Microsoft's C++ runtime, which Windows may lack. */
static HMODULE open_borrowed(const char *path)
{
    char folder[PATH_BYTES];
    snprintf(folder, sizeof folder, "%.*s../blender.crt", path_folder_length(path), path);
    const WideText runtime = wide_path(folder);
    DLL_DIRECTORY_COOKIE added = AddDllDirectory(runtime.text);
    HMODULE library = open_at(path);
    const DWORD cause = GetLastError();
    if (added) {
        RemoveDllDirectory(added);
    }
    folder[path_folder_length(path)] = 0;
    const WideText own = wide_path(folder);
    if (library) {
        SetDllDirectoryW(own.text);
    }
    SetLastError(cause);
    return library;
}

static HMODULE open_by_name(const char *file)
{
    char path[PATH_BYTES];
    if (library_own_path(path)) {
        const int folder = path_folder_length(path);
        snprintf(path + folder, sizeof path - (size_t)folder, "%s", file);
        if (file_exists(path)) {
            return open_at(path);
        }
    }
    const WideText wide = wide_text(file);
    return LoadLibraryExW(wide.text, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void *library_open(const char *file, Error *error)
{
    HMODULE library = path_folder_length(file) ? open_borrowed(file) : open_by_name(file);
    if (!library) {
        WideText words = {L""};
        FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                       GetLastError(), 0, words.text, PATH_BYTES, NULL);
        words.text[wcscspn(words.text, L".\r\n")] = 0;
        char *cause = narrow_copy(words.text);
        error_set(error, CLEAVE_ERROR_UNSUPPORTED, "%s: %s", file, cause ? cause : "");
        free(cause);
    }
    return library;
}

/* Windows has no global symbols. */
void *library_open_global(const char *file, Error *error)
{
    return library_open(file, error);
}

void *library_global_scope(void *library)
{
    return library;
}

bool library_own_path(char path[PATH_BYTES])
{
    static const wchar_t marker = 0;
    const DWORD flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE module = NULL;
    WideText wide;
    return GetModuleHandleExW(flags, &marker, &module) &&
           GetModuleFileNameW(module, wide.text, PATH_BYTES) && narrow_path(wide.text, path);
}

void *library_symbol(void *library, const char *name)
{
    const FARPROC function = GetProcAddress(library, name);
    void *address = NULL;
    memcpy((void *)&address, (const void *)&function, sizeof address);
    return address;
}

/* The program's arguments, streams and Ctrl-C on Windows. */
#include "base/console.h"

#include "base/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <signal.h>
#include <stdlib.h>

static SignalHandler *_Atomic current_handler;
static SignalHandler *earlier_handler;
static UINT earlier_code_page;

/* Runs on a thread of its own. */
static BOOL WINAPI on_console_event(DWORD event)
{
    SignalHandler *handler = current_handler;
    if (handler) {
        handler(event == CTRL_C_EVENT ? SIGINT : SIGTERM);
    }
    if (handler && event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE); /* A closing window waits some seconds, but only until this returns. */
    }
    return handler != NULL;
}

static void restore_console(void)
{
    SetConsoleOutputCP(earlier_code_page);
}

char **program_start(int *count, char **arguments)
{
    /* A dialog about a crash would keep a farm's job waiting for ever. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetConsoleCtrlHandler(on_console_event, TRUE);
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);

    int words = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &words);
    char **narrow = wide ? (char **)calloc((size_t)words + 1, sizeof *narrow) : NULL;
    for (int i = 0; narrow && i < words; i++) {
        if (!(narrow[i] = narrow_copy(wide[i]))) {
            return arguments;
        }
    }
    LocalFree((void *)wide);
    *count = narrow ? words : *count;
    return narrow ? narrow : arguments;
}

bool program_path(char path[PATH_BYTES])
{
    WideText wide;
    return GetModuleFileNameW(NULL, wide.text, PATH_BYTES) && narrow_path(wide.text, path);
}

int console_columns(void)
{
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    CONSOLE_SCREEN_BUFFER_INFO screen;
    DWORD mode = 0;
    const bool can_redraw = GetConsoleMode(output, &mode) &&
                            SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) &&
                            GetConsoleScreenBufferInfo(output, &screen);
    return can_redraw ? screen.srWindow.Right - screen.srWindow.Left + 1 : 0;
}

static HANDLE copied_input;

static DWORD WINAPI copy_input(void *handles)
{
    HANDLE from = ((HANDLE *)handles)[0];
    HANDLE to = ((HANDLE *)handles)[1];
    char bytes[4096];
    for (DWORD count = 0; ReadFile(from, bytes, sizeof bytes, &count, NULL) && count &&
                          WriteFile(to, bytes, count, &count, NULL);) {
    }
    return !CloseHandle(to);
}

/* Only a pipe can be asked whether it has bytes, so a thread copies the input into one. A DLL that
 * is being loaded looks at standard input, and would wait for that thread, so it is hidden. */
static bool take_input(void)
{
    static HANDLE handles[2];
    HANDLE self = GetCurrentProcess();
    return DuplicateHandle(self, GetStdHandle(STD_INPUT_HANDLE), self, &handles[0], 0, FALSE,
                           DUPLICATE_SAME_ACCESS) &&
           freopen("NUL", "r", stdin) &&
           SetStdHandle(STD_INPUT_HANDLE, (HANDLE)_get_osfhandle(_fileno(stdin))) &&
           CreatePipe(&copied_input, &handles[1], NULL, 0) &&
           CreateThread(NULL, 0, copy_input, (void *)handles, 0, NULL);
}

FILE *console_take_output(void)
{
    const int descriptor = _dup(_fileno(stdout));
    if (descriptor < 0 || _dup2(_fileno(stderr), _fileno(stdout)) < 0) {
        return NULL;
    }
    SetHandleInformation((HANDLE)_get_osfhandle(descriptor), HANDLE_FLAG_INHERIT, 0);
    _setmode(descriptor, _O_BINARY);
    return _fdopen(descriptor, "wb");
}

int64_t console_read(void *bytes, size_t size, bool waits)
{
    DWORD count = 0;
    if (!copied_input && !take_input()) {
        return -1;
    }
    if (!waits && PeekNamedPipe(copied_input, NULL, 0, NULL, &count, NULL) && !count) {
        return 0;
    }
    return ReadFile(copied_input, bytes, (DWORD)size, &count, NULL) ? (int64_t)count : -1;
}

void signals_catch(SignalHandler *handler)
{
    current_handler = handler;
}

void signals_borrow(SignalHandler *handler)
{
    earlier_handler = current_handler;
    current_handler = handler;
}

void signals_give_back(void)
{
    current_handler = earlier_handler;
}

/* Helper processes on Windows. Bytes go through a child's standard input and output. */
#include "base/process.h"

#include "base/clock.h"
#include "base/windows/win32.h"

#include <io.h>
#include <math.h>
#include <signal.h>

enum { PIPE_BYTES = 1 << 20, ABORT_STATUS = 3 };

bool process_start(Process *child, const char *program, const char *argument)
{
    HANDLE input = NULL;
    HANDLE output = NULL;
    HANDLE job = NULL;
    HANDLE theirs[3] = {NULL, NULL, GetStdHandle(STD_ERROR_HANDLE)};
    const char *const command[] = {program, argument, NULL};
    HANDLE process = CreatePipe(&theirs[0], &output, NULL, PIPE_BYTES) &&
                             CreatePipe(&input, &theirs[1], NULL, PIPE_BYTES)
                         ? win32_spawn(command, theirs, &job)
                         : NULL;
    CloseHandle(theirs[0]);
    CloseHandle(theirs[1]);
    if (!process) {
        CloseHandle(input);
        CloseHandle(output);
        return false;
    }
    *child = (Process){(intptr_t)process, (intptr_t)input, (intptr_t)output, (intptr_t)job};
    return true;
}

/* Reading such a pipe cannot time out, so it is watched until something has come. */
MessageResult process_read(const Process *other, void *bytes, size_t size, double deadline)
{
    HANDLE input = (HANDLE)other->input;
    for (size_t done = 0; done < size;) {
        DWORD count = 0;
        if (isfinite(deadline) && PeekNamedPipe(input, NULL, 0, NULL, &count, NULL) && !count) {
            if (clock_seconds() >= deadline) {
                return MESSAGE_LATE;
            }
            clock_sleep(0.002);
        } else if (ReadFile(input, (char *)bytes + done, (DWORD)MIN(size - done, PIPE_BYTES),
                            &count, NULL)) {
            done += count;
        } else {
            return MESSAGE_ENDED;
        }
    }
    return MESSAGE_RECEIVED;
}

bool process_write(const Process *other, const void *bytes, size_t size)
{
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        if (!WriteFile((HANDLE)other->output, (const char *)bytes + done,
                       (DWORD)MIN(size - done, PIPE_BYTES), &count, NULL)) {
            return false;
        }
    }
    return true;
}

int process_stop(Process *child, double seconds)
{
    HANDLE process = (HANDLE)child->id;
    CloseHandle((HANDLE)child->output);
    if (WaitForSingleObject(process, (DWORD)(1000 * seconds)) == WAIT_TIMEOUT) {
        TerminateProcess(process, 1);
        WaitForSingleObject(process, INFINITE);
    }
    DWORD status = 0;
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    CloseHandle((HANDLE)child->job);
    CloseHandle((HANDLE)child->input);
    *child = (Process){0};
    /* An exception's code has the top bit set. */
    return status == ABORT_STATUS ? SIGABRT : status >> 31 ? SIGSEGV : 0;
}

/* The parent's job ends this process with it. */
bool process_attach_parent(Process *parent)
{
    HANDLE self = GetCurrentProcess();
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    HANDLE output = NULL;
    if (GetFileType(input) != FILE_TYPE_PIPE ||
        !DuplicateHandle(self, GetStdHandle(STD_OUTPUT_HANDLE), self, &output, 0, FALSE,
                         DUPLICATE_SAME_ACCESS) ||
        !freopen("NUL", "w", stdout)) {
        return false;
    }
    *parent = (Process){.input = (intptr_t)input, .output = (intptr_t)output};
    return SetStdHandle(STD_OUTPUT_HANDLE, (HANDLE)_get_osfhandle(_fileno(stdout)));
}

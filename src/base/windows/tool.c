/* Runs another program on Windows, in a job that ends it and its children with us. */
#include "base/tool.h"

#include "base/environment.h"
#include "base/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>

static HANDLE process;
static HANDLE lifeline; /* Its standard input. */
static _Atomic(HANDLE) running_job;

/* The child takes our variables, so they are changed for as long as it takes to start. */
static HANDLE spawn(const char *const *command, const char *folder, const HANDLE streams[3])
{
    static const char *const names[] = {"TMPDIR", "TEMP", "TMP"};
    const char *earlier[ARRAYSIZE(names)];
    for (size_t i = 0; i < ARRAYSIZE(names); i++) {
        earlier[i] = environment_text(names[i]);
        environment_set(names[i], folder);
    }
    HANDLE job = NULL;
    HANDLE started = win32_spawn(command, streams, &job);
    running_job = job;
    for (size_t i = 0; i < ARRAYSIZE(names); i++) {
        environment_set(names[i], earlier[i]);
    }
    return started;
}

FILE *tool_start(const char *const *command, const char *folder)
{
    HANDLE input = NULL;
    HANDLE printed = NULL;
    HANDLE output = NULL;
    const bool has_pipes = win32_check(CreatePipe(&input, &lifeline, NULL, 0) &&
                                       CreatePipe(&printed, &output, NULL, 0));
    process = has_pipes ? spawn(command, folder, (HANDLE[]){input, output, output}) : NULL;
    CloseHandle(input);
    CloseHandle(output);
    if (!process) {
        CloseHandle(lifeline);
        CloseHandle(printed);
        return NULL;
    }
    return _fdopen(_open_osfhandle((intptr_t)printed, _O_RDONLY | _O_NOINHERIT), "rb");
}

void tool_kill(void)
{
    HANDLE job = atomic_exchange(&running_job, NULL);
    if (job) {
        TerminateJobObject(job, 1);
        CloseHandle(job);
    }
}

void tool_finish(FILE *output)
{
    tool_kill();
    CloseHandle(lifeline);
    fclose(output);
    WaitForSingleObject(process, INFINITE);
    CloseHandle(process);
}

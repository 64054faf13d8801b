/* Starts a process on Windows, which takes a command as one line. */
#include "base/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 32767 };

/* Backslashes are doubled only before a quote. Returns the new end. */
static char *quote(char *line, const char *word)
{
    *line++ = '"';
    for (size_t slashes = 0;; word++) {
        const size_t added = *word == '"' ? slashes + 1 : *word ? 0 : slashes;
        line = (char *)memset(line, '\\', added) + added;
        if (!*word) {
            break;
        }
        slashes = *word == '\\' ? slashes + 1 : 0;
        *line++ = *word;
    }
    *line++ = '"';
    return line;
}

static bool join(const char *const *command, wchar_t wide[LONGEST_LINE])
{
    char line[LONGEST_LINE];
    char *end = line;
    for (; *command; command++) {
        if (2 * strlen(*command) + sizeof "\"\"" > (size_t)(line + sizeof line - end)) {
            errno = E2BIG;
            return false;
        }
        end = quote(end, *command);
        *end++ = command[1] ? ' ' : 0;
    }
    return win32_check(MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, LONGEST_LINE));
}

static HANDLE create_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

/* With a hidden console of its own, it gets no Ctrl-C. */
static bool create(wchar_t *line, HANDLE *inherited, size_t count, STARTUPINFOEXW *start,
                   PROCESS_INFORMATION *child)
{
    const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW | CREATE_SUSPENDED;
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST list = start->lpAttributeList = malloc(size);
    bool ok = list && win32_check(InitializeProcThreadAttributeList(list, 1, 0, &size));
    if (ok) {
        ok = win32_check(UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                                   (void *)inherited, count * sizeof *inherited,
                                                   NULL, NULL) &&
                         CreateProcessW(NULL, line, NULL, NULL, TRUE, flags, NULL, NULL,
                                        &start->StartupInfo, child));
        DeleteProcThreadAttributeList(list);
    }
    free(list);
    return ok;
}

HANDLE win32_spawn(const char *const *command, const HANDLE streams[3], HANDLE *job)
{
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES}};
    HANDLE *const places[] = {&start.StartupInfo.hStdInput, &start.StartupInfo.hStdOutput,
                              &start.StartupInfo.hStdError};
    HANDLE self = GetCurrentProcess();
    HANDLE inherited[3];
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        /* A program with windows may have no standard error to pass on. */
        if (streams[i] &&
            DuplicateHandle(self, streams[i], self, places[i], 0, TRUE, DUPLICATE_SAME_ACCESS)) {
            inherited[count++] = *places[i];
        }
    }
    wchar_t line[LONGEST_LINE];
    PROCESS_INFORMATION child = {0};
    if (join(command, line) && create(line, inherited, count, &start, &child)) {
        *job = create_job();
        AssignProcessToJobObject(*job, child.hProcess);
        ResumeThread(child.hThread);
        CloseHandle(child.hThread);
    }
    while (count) {
        CloseHandle(inherited[--count]);
    }
    return child.hProcess;
}

/* The machine's processor and memory on Windows. */
#include "base/machine.h"

#include "base/windows/win32.h"

#include <stdio.h>

/* An affinity mask covers only one group of 64 processors. */
int core_count(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed != present) {
        return __builtin_popcountll(allowed);
    }
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

uint64_t machine_memory_bytes(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : 0;
}

int64_t process_id(void)
{
    return GetCurrentProcessId();
}

void machine_name(char *name, size_t size)
{
    if (!GetComputerNameA(name, &(DWORD){(DWORD)size})) {
        snprintf(name, size, "machine");
    }
}

void machine_cpu_name(char *name, size_t size)
{
    if (RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                     "ProcessorNameString", RRF_RT_REG_SZ, NULL, name,
                     &(DWORD){(DWORD)size}) != ERROR_SUCCESS) {
        snprintf(name, size, "CPU");
    }
    for (size_t end = strlen(name); end && name[end - 1] == ' '; end--) {
        name[end - 1] = 0;
    }
}

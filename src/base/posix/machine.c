/* The machine's processor and memory on POSIX. */
#include "base/machine.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

int core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    const int online = (int)sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? online : 1;
}

uint64_t machine_memory_bytes(void)
{
    const int64_t pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

int64_t process_id(void)
{
    return getpid();
}

void machine_name(char *name, size_t size)
{
    if (gethostname(name, size)) {
        snprintf(name, size, "machine");
    }
}

void machine_cpu_name(char *name, size_t size)
{
    snprintf(name, size, "CPU");
#ifdef __APPLE__
    sysctlbyname("machdep.cpu.brand_string", name, &size, NULL, 0);
#else
    FILE *stream = fopen("/proc/cpuinfo", "re");
    if (!stream) {
        return;
    }
    char line[256];
    while (fgets(line, sizeof line, stream)) {
        const char *value = strstr(line, ": ");
        if (value && !strncmp(line, "model name", strlen("model name"))) {
            snprintf(name, size, "%.*s", (int)strcspn(value + 2, "\n"), value + 2);
            break;
        }
    }
    fclose(stream);
#endif
}

/* Environment variables and the cache folder on Windows. */
#include "base/environment.h"

#include "base/windows/win32.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_VALUE = 1 << 15 };

/* Each value that was ever converted is kept, once, since callers hold on to it. */
typedef struct KeptValue {
    struct KeptValue *next;
    char *text;
} KeptValue;

static const char *keep(char *text)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    static KeptValue *first;
    AcquireSRWLockExclusive(&lock);
    KeptValue *kept = first;
    while (kept && strcmp(kept->text, text) != 0) {
        kept = kept->next;
    }
    if (!kept && (kept = malloc(sizeof *kept))) {
        *kept = (KeptValue){first, text};
        first = kept;
    } else {
        free(text);
    }
    ReleaseSRWLockExclusive(&lock);
    return kept ? kept->text : NULL;
}

const char *environment_text(const char *name)
{
    wchar_t value[LONGEST_VALUE];
    const WideText wide = wide_text(name);
    const DWORD length = GetEnvironmentVariableW(wide.text, value, LONGEST_VALUE);
    char *text = length && length < LONGEST_VALUE ? narrow_copy(value) : NULL;
    return text ? keep(text) : NULL;
}

bool environment_set(const char *name, const char *value)
{
    const WideText wide_name = wide_text(name);
    const WideText wide_value = wide_text(value ? value : "");
    return _wputenv_s(wide_name.text, wide_value.text) == 0;
}

bool user_cache_folder(char path[PATH_BYTES])
{
    const char *local = environment_text("LOCALAPPDATA");
    return local && snprintf(path, PATH_BYTES, "%s\\cleave\\cache", local) < PATH_BYTES;
}

/* Resolves the file names inside scenes, forgiving backslashes and letter case. */
#include "formats/path.h"

#include "base/filesystem.h"

#include <string.h>

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Not strcasecmp, which in a Turkish locale keeps I and i apart. */
static bool equal_but_for_case(const char *a, const char *b)
{
    for (; *a && lower(*a) == lower(*b); a++) {
        b++;
    }
    return !*a && !*b;
}

typedef struct CaseSearch {
    const char *wanted;
    char match[PATH_BYTES];
    int matches;
} CaseSearch;

static void note_match(void *context, const char *name, const char *path)
{
    (void)path;
    CaseSearch *search = context;
    if (equal_but_for_case(name, search->wanted)) {
        memcpy(search->match, name, strlen(name) + 1);
        search->matches++;
    }
}

/* `part` is the last part of `path`. Returns whether the path then exists. */
static bool correct_case(char *path, char *part)
{
    if (file_exists(path)) {
        return true;
    }
    char folder[PATH_BYTES];
    snprintf(folder, sizeof folder, "%.*s.", (int)(part - path), path);
    CaseSearch search = {.wanted = part};
    folder_visit(folder, note_match, &search);
    if (search.matches == 1) {
        memcpy(part, search.match, strlen(search.match) + 1);
    }
    return search.matches == 1;
}

char *path_resolve(const char *referrer, const char *name, Error *error)
{
    const int folder_length = path_is_absolute(name) ? 0 : path_folder_length(referrer);
    char *path = string_format(error, "%.*s%s", folder_length, referrer, name);
    if (!path || file_exists(path)) {
        return path;
    }
    char *part = path + folder_length;
    for (char *at = strchr(part, '\\'); at; at = strchr(at, '\\')) {
        *at = '/';
    }
    for (bool exists = true; exists && *part;) {
        part += strspn(part, "/");
        char *end = part + strcspn(part, "/");
        const char after = *end;
        *end = 0;
        exists = correct_case(path, part);
        *end = after;
        part = end;
    }
    return path;
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && equal_but_for_case(dot, extension);
}

const char *path_base_name(const char *path)
{
    for (const char *at = path; *at; at++) {
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    }
    return path;
}

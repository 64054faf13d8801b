/* Resolves the file names inside scenes, forgiving backslashes and letter case. */
#include "formats/path.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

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

/* `part` is the last part of `path`. Returns whether the path then exists. */
static bool correct_case(char *path, char *part)
{
    if (access(path, F_OK) == 0) {
        return true;
    }
    const char first = *part;
    *part = 0;
    DIR *folder = opendir(part == path ? "." : path);
    *part = first;
    if (!folder) {
        return false;
    }
    char match[NAME_MAX + 1] = "";
    int matches = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (equal_but_for_case(entry->d_name, part)) {
            memcpy(match, entry->d_name, strlen(part) + 1);
            matches++;
        }
    }
    closedir(folder);
    if (matches == 1) {
        memcpy(part, match, strlen(match) + 1);
    }
    return matches == 1;
}

char *path_resolve(const char *referrer, const char *name, Error *error)
{
    const char *slash = strrchr(referrer, '/');
    const int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - referrer) : 0;
    char *path = string_format(error, "%.*s%s", folder_length, referrer, name);
    if (!path || access(path, F_OK) == 0) {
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

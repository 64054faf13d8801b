/* Expands the includes of the embedded kernel source into one text for a driver. */
#include "device/opencl/source.h"

#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

typedef struct SourceExpansion {
    const SourceFile *files;
    bool *pasted; /* For each file. */
    ByteArray *text;
    Error *error;
} SourceExpansion;

static const SourceFile *find_file(const SourceFile *files, const char *path, size_t length)
{
    for (const SourceFile *file = files; file->path; file++) {
        if (!strncmp(file->path, path, length) && !file->path[length]) {
            return file;
        }
    }
    return NULL;
}

static bool starts_with(const char *line, const char *start)
{
    return !strncmp(line, start, strlen(start));
}

/* An include of a file that is not embedded stays as it is. It is for the CPU, in a branch that
 * OpenCL's preprocessor skips. */
static const SourceFile *included_file(const SourceFile *files, const char *line)
{
    static const char directive[] = "#include \"";
    if (!starts_with(line, directive)) {
        return NULL;
    }
    const char *path = line + sizeof directive - 1;
    return find_file(files, path, strcspn(path, "\"\n"));
}

static bool has_guard(const SourceFile *file)
{
    return strstr(file->text, "#ifndef CLEAVE_") != NULL;
}

/* So that the driver's messages name our files and lines. */
static bool mark_line(SourceExpansion *expansion, const SourceFile *file, int number)
{
    char mark[320];
    snprintf(mark, sizeof mark, "\n#line %d \"%.256s\"\n", number, file->path);
    return ARRAY_APPEND(expansion->text, mark, strlen(mark), expansion->error);
}

/* A guarded header is left out once it has been pasted at a place that is `certain` to be compiled,
 * which is outside every #if.
 * NOLINTNEXTLINE(misc-no-recursion): includes nest, and their depth is checked. */
static bool paste(SourceExpansion *expansion, const SourceFile *file, bool certain, int depth)
{
    bool *pasted = &expansion->pasted[file - expansion->files];
    if (*pasted) {
        return true;
    }
    if (depth > MAX_DEPTH) {
        return FAIL(expansion->error, CLEAVE_ERROR_DEVICE, "%s includes itself", file->path);
    }
    const bool guarded = has_guard(file);
    *pasted = guarded && certain;
    bool ok = mark_line(expansion, file, 1);
    int conditions = guarded ? -1 : 0;
    int number = 1;
    for (const char *line = file->text; ok && *line; number++) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        conditions += starts_with(line, "#if") - starts_with(line, "#endif");
        const SourceFile *included = included_file(expansion->files, line);
        ok = included ? paste(expansion, included, certain && conditions <= 0, depth + 1) &&
                            mark_line(expansion, file, number + 1)
                      : ARRAY_APPEND(expansion->text, line, length, expansion->error);
        line += length;
    }
    return ok;
}

bool source_expand(const SourceFile *files, const char *path, ByteArray *text, Error *error)
{
    const SourceFile *root = find_file(files, path, strlen(path));
    if (!root) {
        return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "the library holds no %s", path);
    }
    size_t count = 0;
    while (files[count].path) {
        count++;
    }
    SourceExpansion expansion = {files, NEW(bool, count, error), text, error};
    const bool ok =
        expansion.pasted && paste(&expansion, root, true, 0) && ARRAY_PUSH(text, 0, error);
    memory_free(expansion.pasted);
    return ok;
}

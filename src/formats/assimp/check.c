#include "formats/assimp/check.h"

#include "formats/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { STL_HEADER = 84, STL_FACET = 50, LONGEST_WORD = 200 };

/* A face may name a vertex that comes later, so the highest index is checked at the end. */
typedef struct Obj {
    long long vertices, highest;
    size_t line_of_highest;
} Obj;

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static void pass_line_end(Scan *scan)
{
    scan->at += scan->at[0] == '\r' && scan->at[1] == '\n' ? 2 : 1;
    scan->line++;
}

/* A backslash at the end of a line joins the next one to it. */
Word scan_word(Scan *scan)
{
    for (;;) {
        scan->at += strspn(scan->at, " \t");
        if (scan->at[0] != '\\' || !is_line_end(scan->at[1])) {
            break;
        }
        scan->at++;
        pass_line_end(scan);
    }
    const char *start = scan->at;
    while ((unsigned char)*scan->at > ' ' && (*scan->at != '\\' || !is_line_end(scan->at[1]))) {
        scan->at++;
    }
    return (Word){start, (int)MIN(scan->at - start, LONGEST_WORD)};
}

bool word_is(Word word, const char *text)
{
    return strlen(text) == (size_t)word.length && !strncasecmp(word.text, text, strlen(text));
}

bool scan_line(Scan *scan)
{
    while (scan->at < scan->end && !is_line_end(*scan->at)) {
        scan->at++;
    }
    if (scan->at == scan->end) {
        return false;
    }
    pass_line_end(scan);
    return true;
}

bool scan_refuse(const Scan *scan, const char *format, ...)
{
    char text[2 * LONGEST_WORD];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return scan->line
               ? FAIL(scan->error, CLEAVE_ERROR_INPUT, "%s:%zu: %s", scan->path, scan->line, text)
               : FAIL(scan->error, CLEAVE_ERROR_INPUT, "%s: %s", scan->path, text);
}

bool scan_refuse_index(const Scan *scan, long long index, long long vertices)
{
    return scan_refuse(scan, "the index %lld is out of range: there are %lld vertices", index,
                       vertices);
}

bool scan_check_number(const Scan *scan, Word word)
{
    const char *digits = word.text + strspn(word.text, "+-.,");
    if (*digits >= '0' && *digits <= '9') {
        return true;
    }
    return word.length
               ? scan_refuse(scan, "\"%.*s\" is not a finite number", word.length, word.text)
               : scan_refuse(scan, "a number is missing; is the file cut off?");
}

static bool check_numbers(Scan *scan, int count)
{
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = scan_check_number(scan, scan_word(scan));
    }
    return ok;
}

/* A corner is "vertex/uv/normal". `numbers` gets how many of those it has. */
static bool check_corner(const Scan *scan, Word corner, Obj *obj, int *numbers)
{
    if (!scan_check_number(scan, corner)) {
        return false;
    }
    const long long index = strtoll(corner.text, NULL, 10);
    if (index > obj->highest) {
        obj->highest = index;
        obj->line_of_highest = scan->line;
    }
    *numbers = 1;
    for (int i = 1; i < corner.length; i++) {
        *numbers += corner.text[i - 1] == '/' && corner.text[i] != '/';
    }
    return (index && index >= -obj->vertices) || scan_refuse_index(scan, index, obj->vertices);
}

static bool check_face(Scan *scan, Obj *obj)
{
    size_t corners = 0;
    int before = 0;
    int given = 0;
    for (Word corner = scan_word(scan); corner.length && *corner.text != '#';
         corner = scan_word(scan)) {
        before = given;
        corners++;
        if (!check_corner(scan, corner, obj, &given)) {
            return false;
        }
    }
    return scan->at < scan->end || (corners >= 3 && given == before) ||
           scan_refuse(scan, "the file is cut off inside a face");
}

static bool check_obj(Scan *scan, const Log *log)
{
    Obj obj = {0};
    size_t unused_line = 0; /* Of the last vertex, if nothing after it could use it. */
    do {
        const Word keyword = scan_word(scan);
        const bool is_face = word_is(keyword, "f");
        if (word_is(keyword, "v")) {
            obj.vertices++;
            unused_line = scan->line;
            if (!check_numbers(scan, 3)) {
                return false;
            }
        } else if (is_face && !check_face(scan, &obj)) {
            return false;
        }
        unused_line = is_face || word_is(keyword, "l") || word_is(keyword, "p") ? 0 : unused_line;
    } while (scan_line(scan));
    if (obj.highest > obj.vertices) {
        scan->line = obj.line_of_highest;
        return scan_refuse_index(scan, obj.highest, obj.vertices);
    }
    return !unused_line || obj.highest == obj.vertices ||
           log_warning(log, scan->error,
                       "%s:%zu: no face follows the last vertices; is the file cut off?",
                       scan->path, unused_line);
}

static bool check_text_stl(Scan *scan)
{
    bool has_ended = false;
    do {
        const Word keyword = scan_word(scan);
        has_ended = word_is(keyword, "endsolid") || (has_ended && !word_is(keyword, "facet"));
        if (word_is(keyword, "vertex") && !check_numbers(scan, 3)) {
            return false;
        }
    } while (scan_line(scan));
    return has_ended || scan_refuse(scan, "the file is cut off before its \"endsolid\"");
}

/* A binary file may start with "solid" too, but has zeros in it. */
static bool check_stl(Scan *scan)
{
    const size_t size = (size_t)(scan->end - scan->at);
    if (strlen(scan->at) == size) {
        return check_text_stl(scan);
    }
    uint32_t facets = 0;
    if (size >= STL_HEADER) {
        memcpy(&facets, scan->at + STL_HEADER - sizeof facets, sizeof facets);
    }
    const uint64_t needed = STL_HEADER + (uint64_t)facets * STL_FACET;
    scan->line = 0;
    return size >= needed ||
           scan_refuse(scan, "the file is cut off: it has %zu bytes, and %u triangles take %llu",
                       size, facets, (unsigned long long)needed);
}

bool check_model_file(const char *path, const ByteArray *contents, const Log *log, Error *error)
{
    const char *text = (const char *)contents->items;
    Scan scan = {path, text, text + contents->count, 1, error};
    if (!contents->count && !path_has_extension(path, ".mtl")) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: the file is empty", path);
    }
    return path_has_extension(path, ".obj") ? check_obj(&scan, log)
           : path_has_extension(path, ".stl")
               ? check_stl(&scan)
               : !path_has_extension(path, ".ply") || check_ply(&scan);
}

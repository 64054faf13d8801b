/* Checks OBJ and STL files for truncation and bad indices before Assimp reads them. */
#include "formats/assimp/check.h"

#include "formats/assimp/check_ply.h"
#include "formats/path.h"

#include <stdlib.h>
#include <string.h>

enum { STL_HEADER = 84, STL_FACET = 50 };

/* A face may name a vertex that comes later, so the highest index is checked at the end. */
typedef struct ObjCheck {
    long long vertices, highest;
    size_t line_of_highest;
} ObjCheck;

static bool check_numbers(Scanner *scan, int count)
{
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = scan_check_number(scan, scan_word(scan));
    }
    return ok;
}

/* A corner is "vertex/uv/normal". `numbers` gets how many of those it has. */
static bool check_corner(const Scanner *scan, Token corner, ObjCheck *obj, int *numbers)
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

static bool check_face(Scanner *scan, ObjCheck *obj)
{
    size_t corners = 0;
    int before = 0;
    int given = 0;
    for (Token corner = scan_word(scan); corner.length && *corner.text != '#';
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

static bool check_obj(Scanner *scan, const Log *log)
{
    ObjCheck obj = {0};
    size_t unused_line = 0; /* Of the last vertex, if nothing after it could use it. */
    do {
        const Token keyword = scan_word(scan);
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

static bool check_text_stl(Scanner *scan)
{
    bool has_ended = false;
    do {
        const Token keyword = scan_word(scan);
        has_ended = word_is(keyword, "endsolid") || (has_ended && !word_is(keyword, "facet"));
        if (word_is(keyword, "vertex") && !check_numbers(scan, 3)) {
            return false;
        }
    } while (scan_line(scan));
    return has_ended || scan_refuse(scan, "the file is cut off before its \"endsolid\"");
}

/* A binary file may start with "solid" too, but has zeros in it. */
static bool check_stl(Scanner *scan)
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
    Scanner scan = {path, text, text + contents->count, 1, error};
    if (!contents->count && !path_has_extension(path, ".mtl")) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: the file is empty", path);
    }
    return path_has_extension(path, ".obj") ? check_obj(&scan, log)
           : path_has_extension(path, ".stl")
               ? check_stl(&scan)
               : !path_has_extension(path, ".ply") || check_ply(&scan);
}

/* Parses Wavefront OBJ files. */
#include "base/filesystem.h"
#include "formats/mesh/obj_file.h"
#include "formats/mesh/polygons.h"
#include "formats/mesh/readers.h"
#include "formats/mesh/scan.h"
#include "formats/path.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const list_names[OBJ_LISTS] = {"vertices", "texture coordinates", "normals"};

typedef struct ObjParser {
    Scanner scan;
    const Model *model;
    Scene *scene;
    ObjFile file;
    NameMap material_numbers;
    ObjFace next; /* The material and the smoothing that faces get from here on. */
    /* A face may name a vertex that comes later, so the highest index is checked at the end. */
    long long highest[OBJ_LISTS];
    size_t line_of_highest[OBJ_LISTS];
    size_t unused_line; /* Of the last vertex, if nothing after it could use it. */
    bool has_lines;
} ObjParser;

static size_t list_count(const ObjParser *parser, ObjList list)
{
    return parser->file.lists[list].count / obj_list_width(list);
}

/* One more number is a weight, which only curves use; three or four more are a colour. */
static bool read_vertex(ObjParser *parser)
{
    ObjFile *file = &parser->file;
    Error *error = parser->scan.error;
    float position[3], color[4] = {0, 0, 0, 1};
    parser->unused_line = parser->scan.line;
    if (!scan_floats(&parser->scan, position, 3)) {
        return false;
    }
    if (scan_optional_floats(&parser->scan, color, 3) == 3 &&
        !(ARRAY_RESIZE(&file->colors, 4 * list_count(parser, OBJ_POSITIONS), error) &&
          ARRAY_APPEND(&file->colors, color, 4, error))) {
        return false;
    }
    return ARRAY_APPEND(&file->lists[OBJ_POSITIONS], position, 3, error);
}

/* Exporters write "nan" where a face has no area. That, and what is left out, is zero. */
static bool read_optional(ObjParser *parser, ObjList list)
{
    float numbers[3] = {0, 0, 0};
    scan_optional_floats(&parser->scan, numbers, 3);
    return ARRAY_APPEND(&parser->file.lists[list], numbers, obj_list_width(list),
                        parser->scan.error);
}

/* A negative index counts back from the latest. */
static bool resolve_index(ObjParser *parser, ObjList list, long long index, uint32_t *number)
{
    const size_t count = list_count(parser, list);
    if (index > parser->highest[list]) {
        parser->highest[list] = index;
        parser->line_of_highest[list] = parser->scan.line;
    }
    const long long resolved = index < 0 ? (long long)count + 1 + index : index;
    *number = (uint32_t)MAX(resolved, 0);
    return resolved > 0 || (list != OBJ_POSITIONS && (!index || !count)) ||
           scan_refuse_index(&parser->scan, index, count, list_names[list]);
}

/* A corner is "vertex/uv/normal". `given` gets how many of those it has. */
static bool read_corner(ObjParser *parser, Token word, int *given)
{
    ObjCorner corner = {0};
    const char *at = word.text, *end = word.text + word.length;
    *given = 0;
    for (ObjList list = 0; list < OBJ_LISTS && at < end; list++) {
        char *after = NULL;
        const long long index = strtoll(at, &after, 10);
        if (after > end || (after < end && *after != '/') || (after == at && !list)) {
            return scan_refuse(&parser->scan, "\"%.*s\" is not the corner of a face", word.length,
                               word.text);
        }
        *given += after > at;
        at = after + 1;
        if (!resolve_index(parser, list, index, &corner.numbers[list])) {
            return false;
        }
    }
    return ARRAY_PUSH(&parser->file.corners, corner, parser->scan.error);
}

static bool read_face(ObjParser *parser)
{
    Scanner *scan = &parser->scan;
    ObjFace face = parser->next;
    int before = 0, given = 0;
    parser->unused_line = 0;
    for (Token word = scan_word(scan); word.length && *word.text != '#'; word = scan_word(scan)) {
        before = given;
        face.size++;
        if (!read_corner(parser, word, &given)) {
            return false;
        }
    }
    if (scan->at == scan->end && (face.size < 3 || given != before)) {
        return scan_refuse(scan, "the file is cut off inside a face");
    }
    if (face.size < 3) {
        parser->has_lines = true;
        parser->file.corners.count -= face.size;
        return true;
    }
    return ARRAY_PUSH(&parser->file.faces, face, scan->error);
}

/* Takes the name, which is NULL after a failure. */
static bool begin_object(ObjParser *parser, char *name)
{
    ObjFile *file = &parser->file;
    const ObjObject object = {name, file->faces.count, file->corners.count};
    if (!name || !ARRAY_PUSH(&file->objects, object, parser->scan.error)) {
        memory_free(name);
        return false;
    }
    return true;
}

static bool use_material(ObjParser *parser)
{
    Error *error = parser->scan.error;
    char *name = scan_name(&parser->scan);
    size_t number = parser->file.material_names.count + 1;
    const bool is_known = name && name_map_find(&parser->material_numbers, name, &number);
    const bool is_added = name && !is_known &&
                          name_map_set(&parser->material_numbers, name, number, error) &&
                          ARRAY_PUSH(&parser->file.material_names, name, error);
    if (!is_added) {
        memory_free(name);
    }
    parser->next.material = (uint32_t)number;
    return is_known || is_added;
}

/* Each is read once, however often it is named. A missing one is at most a warning. */
static bool read_library(ObjParser *parser, const char *name, bool is_optional)
{
    Error *error = parser->scan.error;
    NameMap *sources = &parser->scene->sources;
    char *path = material_find_file(parser->model->path, name, error);
    bool ok = path != NULL;
    if (ok && !name_map_find(sources, path, NULL) && (!is_optional || file_exists(path))) {
        Error cause;
        ok = name_map_set(sources, path, 0, error) &&
             (mtl_read(&parser->file.library, path, &cause) ||
              (cause.status == CLEAVE_ERROR_FILE ? log_warning(parser->model->log, error, "%s: %s",
                                                               parser->model->path, cause.message)
                                                 : FAIL(error, cause.status, "%s", cause.message)));
    }
    memory_free(path);
    return ok;
}

/* Names may hold spaces, so only a space after ".mtl" parts two of them. */
static bool read_libraries(ObjParser *parser)
{
    char *names = scan_name(&parser->scan);
    bool ok = names != NULL;
    for (char *name = names; ok && name && *name;) {
        char *end = strchr(name, '.');
        while (end && strncasecmp(end, ".mtl ", strlen(".mtl ")) != 0) {
            end = strchr(end + 1, '.');
        }
        if (end) {
            end += strlen(".mtl ");
            end[-1] = 0;
            end += strspn(end, " ");
        }
        ok = read_library(parser, name, false);
        name = end;
    }
    memory_free(names);
    return ok;
}

static bool read_statement(ObjParser *parser)
{
    const Token keyword = scan_word(&parser->scan);
    if (word_is(keyword, "v")) {
        return read_vertex(parser);
    }
    if (word_is(keyword, "f")) {
        return read_face(parser);
    }
    if (word_is(keyword, "vt") || word_is(keyword, "vn")) {
        return read_optional(parser, word_is(keyword, "vt") ? OBJ_UVS : OBJ_NORMALS);
    }
    if (word_is(keyword, "s")) {
        const Token group = scan_word(&parser->scan);
        parser->next.is_smooth = group.length && !word_is(group, "0") && !word_is(group, "off") &&
                                 !word_is(group, "null");
    } else if (word_is(keyword, "l") || word_is(keyword, "p")) {
        parser->has_lines = true;
        parser->unused_line = 0;
    }
    return word_is(keyword, "o")        ? begin_object(parser, scan_name(&parser->scan))
           : word_is(keyword, "usemtl") ? use_material(parser)
                                        : !word_is(keyword, "mtllib") || read_libraries(parser);
}

static bool check_whole(ObjParser *parser)
{
    Scanner *scan = &parser->scan;
    for (ObjList list = 0; list < OBJ_LISTS; list++) {
        const size_t count = list_count(parser, list);
        if (parser->highest[list] > (long long)count && (count || list == OBJ_POSITIONS)) {
            scan->line = parser->line_of_highest[list];
            return scan_refuse_index(scan, parser->highest[list], count, list_names[list]);
        }
    }
    if (!list_count(parser, OBJ_POSITIONS)) {
        return FAIL(scan->error, CLEAVE_ERROR_INPUT, "%s: it has no vertices", scan->path);
    }
    return (!parser->unused_line ||
            parser->highest[OBJ_POSITIONS] == (long long)list_count(parser, OBJ_POSITIONS) ||
            log_warning(parser->model->log, scan->error,
                        "%s:%zu: no face follows the last vertices; is the file cut off?",
                        scan->path, parser->unused_line)) &&
           (!parser->has_lines || polygons_warn_of_lines(parser->model, scan->error));
}

/* The file's own name is that of its first object, and of a library that it need not mention. */
static bool parse(ObjParser *parser)
{
    Error *error = parser->scan.error;
    const char *name = path_base_name(parser->model->path);
    const int stem = (int)(strlen(name) - strlen(".obj"));
    bool ok = begin_object(parser, string_format(error, "%.*s", stem, name));
    do {
        ok = ok && read_statement(parser);
    } while (ok && scan_line(&parser->scan));
    char *library = ok && check_whole(parser) ? string_format(error, "%.*s.mtl", stem, name) : NULL;
    ok = library && (!parser->file.material_names.count || read_library(parser, library, true));
    memory_free(library);
    return ok;
}

static void release(ObjFile *file)
{
    for (size_t i = 0; i < file->objects.count; i++) {
        memory_free(file->objects.items[i].name);
    }
    for (size_t i = 0; i < file->material_names.count; i++) {
        memory_free(file->material_names.items[i]);
    }
    for (ObjList list = 0; list < OBJ_LISTS; list++) {
        ARRAY_FREE(&file->lists[list]);
    }
    ARRAY_FREE(&file->colors);
    ARRAY_FREE(&file->corners);
    ARRAY_FREE(&file->faces);
    ARRAY_FREE(&file->objects);
    ARRAY_FREE(&file->material_names);
    mtl_release(&file->library);
}

bool obj_read(Model *model, Scene *scene, Error *error)
{
    ByteArray contents = {0};
    if (!model_read_contents(model, &contents, error)) {
        return false;
    }
    ObjParser parser = {
        .scan = scan_start(model->path, &contents, error), .model = model, .scene = scene};
    bool ok = parse(&parser);
    ARRAY_FREE(&contents);
    ok = ok && obj_add_objects(&parser.file, model, scene, error);
    name_map_release(&parser.material_numbers);
    release(&parser.file);
    return ok;
}

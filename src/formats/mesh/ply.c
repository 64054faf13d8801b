/* Parses the data of a PLY file. Arrays grow as it comes, since the header's counts may be false.
 */
#include "formats/mesh/material.h"
#include "formats/mesh/ply_header.h"
#include "formats/mesh/polygons.h"
#include "formats/mesh/readers.h"

#include <stdlib.h>
#include <string.h>

typedef struct PlyParser {
    Scanner scan;
    PlyHeader header;
    Geometry *mesh;
    FloatArray normals, uvs, colors, corner_uvs;
    UintArray strip;
    bool has_lines;
} PlyParser;

/* A word that is no number comes out as NaN, since only some properties must be finite. */
static bool read_word(Scanner *scan, PlyType type, bool must_be_finite, double *value)
{
    const Token word = scan_word(scan);
    char *end = NULL;
    float number = NAN;
    *value = word.length && !type.is_float ? (double)strtoll(word.text, &end, 10) : 0;
    if (end != word.text + word.length) {
        word_to_float(word, &number);
        *value = number;
    }
    return isfinite(*value) || (word.length && !must_be_finite) || scan_refuse_number(scan, word);
}

static bool read_value(PlyParser *parser, PlyType type, bool must_be_finite, double *value)
{
    Scanner *scan = &parser->scan;
    if (parser->header.is_text) {
        return read_word(scan, type, must_be_finite, value);
    }
    if (scan->end - scan->at < type.size) {
        return scan_refuse(scan, "the file is cut off");
    }
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } raw = {0};
    for (int i = 0; i < type.size; i++) {
        raw.bits =
            raw.bits << 8 | (uint8_t)scan->at[parser->header.is_big_endian ? i : type.size - 1 - i];
    }
    scan->at += type.size;
    if (type.is_float) {
        *value = type.size == sizeof(float) ? raw.narrow : raw.wide;
    } else {
        const double range = (double)(UINT64_C(1) << 8 * type.size);
        *value = (double)raw.bits - (type.is_signed && (double)raw.bits >= range / 2 ? range : 0);
    }
    return isfinite(*value) || !must_be_finite || scan_refuse(scan, "a number is not finite");
}

static float finite_or_zero(double value)
{
    return isfinite((float)value) ? (float)value : 0;
}

static bool push_index(PlyParser *parser, double index, UintArray *list)
{
    const uint64_t vertices = MIN(parser->header.vertices, UINT32_MAX);
    if (index < 0 || index >= (double)vertices) {
        return scan_refuse_index(&parser->scan, (long long)fmax(fmin(index, 1e18), -1e18), vertices,
                                 "vertices");
    }
    return ARRAY_PUSH(list, (uint32_t)index, parser->scan.error);
}

/* -1 ends a strip, and every other triangle of one is turned over. */
static bool extend_strip(PlyParser *parser, double index)
{
    UintArray *strip = &parser->strip;
    if (index == -1) {
        strip->count = 0;
    } else if (!push_index(parser, index, strip)) {
        return false;
    }
    if (strip->count < 3) {
        return true;
    }
    const uint32_t *last = strip->items + strip->count - 3;
    const uint32_t triangle[] = {last[1 - strip->count % 2], last[strip->count % 2], last[2]};
    return ARRAY_APPEND(&parser->mesh->corners, triangle, 3, parser->scan.error) &&
           ARRAY_PUSH(&parser->mesh->face_sizes, 3, parser->scan.error);
}

static bool take_item(PlyParser *parser, int role, double value)
{
    switch (role) {
    case PLY_CORNERS:
        return push_index(parser, value, &parser->mesh->corners);
    case PLY_STRIPS:
        return extend_strip(parser, value);
    case PLY_CORNER_UVS:
        return ARRAY_PUSH(&parser->corner_uvs, finite_or_zero(value), parser->scan.error);
    default:
        return true;
    }
}

static bool read_list(PlyParser *parser, const PlyProperty *property)
{
    const bool is_indices = property->role == PLY_CORNERS || property->role == PLY_STRIPS;
    double length = 0;
    bool ok = read_value(parser, property->count_type, true, &length) &&
              ((length >= 0 && length <= UINT32_MAX) ||
               scan_refuse(&parser->scan, "%g is not the length of a list", length));
    const uint32_t count = ok ? (uint32_t)length : 0;
    parser->strip.count = 0;
    for (uint32_t i = 0; ok && i < count; i++) {
        double value = 0;
        ok = read_value(parser, property->type, is_indices, &value) &&
             take_item(parser, property->role, value);
    }
    if (!ok || property->role != PLY_CORNERS) {
        return ok;
    }
    if (count < 3) {
        parser->has_lines = true;
        parser->mesh->corners.count -= count;
        return true;
    }
    return ARRAY_PUSH(&parser->mesh->face_sizes, count, parser->scan.error);
}

/* Whole numbers of colour run up to the largest of their type, but are bytes in an int. */
static bool read_scalar(PlyParser *parser, const PlyProperty *property, float *numbers)
{
    double value = 0;
    if (!read_value(parser, property->type, property->role < PLY_NORMAL, &value)) {
        return false;
    }
    if (property->role < PLY_VERTEX_NUMBERS) {
        const bool is_scaled = property->role >= PLY_COLOR && !property->type.is_float;
        const float largest = property->type.size == 2 ? UINT16_MAX : UINT8_MAX;
        numbers[property->role] = property->role < PLY_NORMAL ? (float)value
                                  : is_scaled                 ? finite_or_zero(value) / largest
                                                              : finite_or_zero(value);
    }
    return true;
}

static bool add_vertex(PlyParser *parser, const float *numbers)
{
    const bool *has = parser->header.has_role;
    Error *error = parser->scan.error;
    return ARRAY_APPEND(&parser->mesh->positions, numbers + PLY_POSITION, 3, error) &&
           (!has[PLY_NORMAL] || ARRAY_APPEND(&parser->normals, numbers + PLY_NORMAL, 3, error)) &&
           (!has[PLY_UV] || ARRAY_APPEND(&parser->uvs, numbers + PLY_UV, 2, error)) &&
           (!has[PLY_COLOR] || ARRAY_APPEND(&parser->colors, numbers + PLY_COLOR, 4, error));
}

static void pass_blank_lines(Scanner *scan)
{
    Scanner ahead = *scan;
    while (!scan_word(&ahead).length && scan_line(&ahead)) {
        *scan = ahead;
    }
}

static bool read_record(PlyParser *parser, const PlyElement *element)
{
    float numbers[PLY_VERTEX_NUMBERS] = {[PLY_COLOR + 3] = 1};
    if (parser->header.is_text) {
        pass_blank_lines(&parser->scan);
    }
    for (size_t i = element->first; i < element->end; i++) {
        const PlyProperty *property = &parser->header.properties[i];
        if (!(property->count_type.size ? read_list(parser, property)
                                        : read_scalar(parser, property, numbers))) {
            return false;
        }
    }
    if (parser->header.is_text) {
        scan_line(&parser->scan);
    }
    return element->kind != PLY_VERTICES || add_vertex(parser, numbers);
}

static bool read_elements(PlyParser *parser)
{
    bool ok = true;
    for (size_t i = 0; i < parser->header.element_count; i++) {
        const PlyElement *element = &parser->header.elements[i];
        for (uint64_t k = 0; ok && k < element->count && element->first < element->end; k++) {
            ok = read_record(parser, element);
        }
    }
    return ok;
}

static bool add_attributes(PlyParser *parser, Error *error)
{
    Geometry *mesh = parser->mesh;
    const bool by_corner =
        mesh->corners.count && parser->corner_uvs.count == 2 * mesh->corners.count;
    mesh->smooth = parser->normals.count;
    return polygons_take_attribute(mesh, ATTRIBUTE_NORMAL, DOMAIN_VERTEX, 3, &parser->normals,
                                   error) &&
           polygons_take_attribute(mesh, ATTRIBUTE_UV, by_corner ? DOMAIN_CORNER : DOMAIN_VERTEX, 2,
                                   by_corner ? &parser->corner_uvs : &parser->uvs, error) &&
           polygons_take_attribute(mesh, COLOR_ATTRIBUTE, DOMAIN_VERTEX, 4, &parser->colors, error);
}

static bool add_material(const PlyParser *parser, Scene *scene, Error *error)
{
    const PlyHeader *header = &parser->header;
    ModelMaterial material = material_bare(header->has_role[PLY_COLOR]);
    char **picture = &material.pictures[MATERIAL_COLOR].path;
    const bool ok = (!header->texture ||
                     (*picture = material_find_file(parser->scan.path, header->texture, error))) &&
                    ARRAY_PUSH(&parser->mesh->shaders, (uint32_t)scene->shaders.count, error) &&
                    material_build(&material, "", scene, error);
    material_release(&material);
    return ok;
}

bool ply_read(Model *model, Scene *scene, Error *error)
{
    ByteArray contents = {0};
    if (!model_read_contents(model, &contents, error)) {
        return false;
    }
    PlyParser parser = {.scan = scan_start(model->path, &contents, error),
                        .mesh = scene_add_geometry(scene, GEOMETRY_MESH, error)};
    bool ok =
        parser.mesh && ply_read_header(&parser.scan, &parser.header) && read_elements(&parser);
    ARRAY_FREE(&contents);
    ok = ok && add_attributes(&parser, error) && add_material(&parser, scene, error) &&
         ((parser.mesh->corners.count && !parser.has_lines) ||
          polygons_warn_of_lines(model, error)) &&
         polygons_finish(model, parser.mesh, error) &&
         polygons_place(scene, 0, "", transform_identity(), error);
    memory_free(parser.header.texture);
    ARRAY_FREE(&parser.normals);
    ARRAY_FREE(&parser.uvs);
    ARRAY_FREE(&parser.colors);
    ARRAY_FREE(&parser.corner_uvs);
    ARRAY_FREE(&parser.strip);
    return ok;
}

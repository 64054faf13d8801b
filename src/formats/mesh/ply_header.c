/* Parses the header of a PLY file. */
#include "formats/mesh/ply_header.h"

#include <stdlib.h>

static bool read_type(Scanner *scan, Token word, PlyType *type)
{
    static const struct {
        const char *name, *sized_name;
        PlyType type;
    } types[] = {{"char", "int8", {1, true, false}},    {"uchar", "uint8", {1, false, false}},
                 {"short", "int16", {2, true, false}},  {"ushort", "uint16", {2, false, false}},
                 {"int", "int32", {4, true, false}},    {"uint", "uint32", {4, false, false}},
                 {"float", "float32", {4, true, true}}, {"double", "float64", {8, true, true}}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (word_is(word, types[i].name) || word_is(word, types[i].sized_name)) {
            *type = types[i].type;
            return true;
        }
    }
    return scan_refuse(scan, "\"%.*s\" is not a type of property", word.length, word.text);
}

static int vertex_role(Token name)
{
    static const char *const names[PLY_VERTEX_NUMBERS][3] = {{"x"},
                                                             {"y"},
                                                             {"z"},
                                                             {"nx"},
                                                             {"ny"},
                                                             {"nz"},
                                                             {"s", "u", "texture_u"},
                                                             {"t", "v", "texture_v"},
                                                             {"red", "r", "diffuse_red"},
                                                             {"green", "g", "diffuse_green"},
                                                             {"blue", "b", "diffuse_blue"},
                                                             {"alpha", "diffuse_alpha"}};
    for (int role = 0; role < PLY_VERTEX_NUMBERS; role++) {
        for (size_t k = 0; k < COUNT_OF(names[role]) && names[role][k]; k++) {
            if (word_is(name, names[role][k])) {
                return role;
            }
        }
    }
    return PLY_UNUSED;
}

static int list_role(PlyKind kind, Token name)
{
    if (word_is(name, "vertex_indices") || word_is(name, "vertex_index")) {
        return kind == PLY_FACES             ? PLY_CORNERS
               : kind == PLY_TRIANGLE_STRIPS ? PLY_STRIPS
                                             : PLY_UNUSED;
    }
    return kind == PLY_FACES && word_is(name, "texcoord") ? PLY_CORNER_UVS : PLY_UNUSED;
}

static bool read_property(Scanner *scan, PlyHeader *header)
{
    if (!header->element_count || header->property_count == PLY_MAX_PROPERTIES) {
        return scan_refuse(scan, "a property has no element, or there are over %d",
                           PLY_MAX_PROPERTIES);
    }
    PlyProperty *property = &header->properties[header->property_count++];
    PlyElement *element = &header->elements[header->element_count - 1];
    element->end = header->property_count;
    const Token type = scan_word(scan);
    const bool is_list = word_is(type, "list");
    if ((is_list && !read_type(scan, scan_word(scan), &property->count_type)) ||
        !read_type(scan, is_list ? scan_word(scan) : type, &property->type)) {
        return false;
    }
    const Token name = scan_word(scan);
    property->role = is_list                         ? list_role(element->kind, name)
                     : element->kind == PLY_VERTICES ? vertex_role(name)
                                                     : PLY_UNUSED;
    header->has_role[property->role] = true;
    return true;
}

static bool read_element(Scanner *scan, PlyHeader *header)
{
    if (header->element_count == PLY_MAX_ELEMENTS) {
        return scan_refuse(scan, "there are over %d kinds of element", PLY_MAX_ELEMENTS);
    }
    const Token name = scan_word(scan);
    const Token count = scan_word(scan);
    if (!count.length || *count.text < '0' || *count.text > '9') {
        return scan_refuse_number(scan, count);
    }
    const PlyKind kind = word_is(name, "vertex") && !header->vertices ? PLY_VERTICES
                         : word_is(name, "face")                      ? PLY_FACES
                         : word_is(name, "tristrips")                 ? PLY_TRIANGLE_STRIPS
                                                                      : PLY_OTHER;
    const PlyElement element = {kind, strtoull(count.text, NULL, 10), header->property_count,
                                header->property_count};
    header->elements[header->element_count++] = element;
    header->vertices = kind == PLY_VERTICES ? element.count : header->vertices;
    return true;
}

static bool read_statement(Scanner *scan, Token keyword, PlyHeader *header)
{
    if (word_is(keyword, "format")) {
        const Token format = scan_word(scan);
        header->is_text = word_is(format, "ascii");
        header->is_big_endian = word_is(format, "binary_big_endian");
    } else if (word_is(keyword, "comment") && word_is(scan_word(scan), "TextureFile")) {
        return header->texture || (header->texture = scan_name(scan));
    }
    return word_is(keyword, "element")
               ? read_element(scan, header)
               : !word_is(keyword, "property") || read_property(scan, header);
}

bool ply_read_header(Scanner *scan, PlyHeader *header)
{
    if (!word_is(scan_word(scan), "ply")) {
        return scan_refuse(scan, "it does not start with \"ply\"");
    }
    while (scan_line(scan)) {
        const Token keyword = scan_word(scan);
        if (word_is(keyword, "end_header")) {
            scan_line(scan);
            scan->line = header->is_text ? scan->line : 0;
            return header->has_role[PLY_POSITION] ||
                   scan_refuse(scan, "its vertices have no \"x\"");
        }
        if (!read_statement(scan, keyword, header)) {
            return false;
        }
    }
    return scan_refuse(scan, "the file is cut off before its \"end_header\"");
}

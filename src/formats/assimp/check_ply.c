/* Walks every element that a PLY file's header promises. */
#include "formats/assimp/check_ply.h"

#include "base/memory.h"

#include <stdlib.h>

enum { MAX_ELEMENTS = 64, MAX_PROPERTIES = 1024 };

typedef struct PlyProperty {
    int size, count_size; /* In bytes; only a list has a count. */
    bool is_position, is_corners;
} PlyProperty;

typedef struct PlyElement {
    uint64_t count;
    size_t first, end; /* Its properties. */
} PlyElement;

typedef struct PlyHeader {
    bool is_text, is_big_endian;
    uint64_t vertices;
    PlyElement elements[MAX_ELEMENTS];
    PlyProperty properties[MAX_PROPERTIES];
    size_t element_count, property_count;
} PlyHeader;

static bool read_type(Scanner *scan, Token type, int *size)
{
    static const char *const names[][6] = {{"char", "uchar", "int8", "uint8"},
                                           {"short", "ushort", "int16", "uint16"},
                                           {"int", "uint", "int32", "uint32", "float", "float32"},
                                           {"double", "float64"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (size_t k = 0; k < COUNT_OF(names[i]) && names[i][k]; k++) {
            if (word_is(type, names[i][k])) {
                *size = 1 << i;
                return true;
            }
        }
    }
    return scan_refuse(scan, "\"%.*s\" is not a type of property", type.length, type.text);
}

static bool read_property(Scanner *scan, PlyHeader *header)
{
    if (!header->element_count || header->property_count == MAX_PROPERTIES) {
        return scan_refuse(scan, "a property has no element, or there are over %d", MAX_PROPERTIES);
    }
    PlyProperty *property = &header->properties[header->property_count++];
    header->elements[header->element_count - 1].end = header->property_count;
    const Token type = scan_word(scan);
    const bool is_list = word_is(type, "list");
    if ((is_list && !read_type(scan, scan_word(scan), &property->count_size)) ||
        !read_type(scan, is_list ? scan_word(scan) : type, &property->size)) {
        return false;
    }
    const Token name = scan_word(scan);
    property->is_position = word_is(name, "x") || word_is(name, "y") || word_is(name, "z");
    property->is_corners = word_is(name, "vertex_indices") || word_is(name, "vertex_index");
    return true;
}

static bool read_element(Scanner *scan, PlyHeader *header)
{
    if (header->element_count == MAX_ELEMENTS) {
        return scan_refuse(scan, "there are over %d kinds of element", MAX_ELEMENTS);
    }
    const Token name = scan_word(scan);
    const Token count = scan_word(scan);
    const PlyElement element = {strtoull(count.text, NULL, 10), header->property_count,
                                header->property_count};
    header->elements[header->element_count++] = element;
    header->vertices = word_is(name, "vertex") ? element.count : header->vertices;
    return scan_check_number(scan, count);
}

static bool read_header(Scanner *scan, PlyHeader *header)
{
    do {
        const Token keyword = scan_word(scan);
        if (word_is(keyword, "end_header")) {
            scan_line(scan);
            return true;
        }
        if (word_is(keyword, "format")) {
            const Token format = scan_word(scan);
            header->is_text = word_is(format, "ascii");
            header->is_big_endian = word_is(format, "binary_big_endian");
        } else if ((word_is(keyword, "element") && !read_element(scan, header)) ||
                   (word_is(keyword, "property") && !read_property(scan, header))) {
            return false;
        }
    } while (scan_line(scan));
    return scan_refuse(scan, "the file is cut off before its \"end_header\"");
}

/* `value` is meaningful only for an integer. A negative one comes out huge. */
static bool read_value(Scanner *scan, const PlyHeader *header, int size, bool must_be_finite,
                       uint64_t *value)
{
    if (header->is_text) {
        const Token word = scan_word(scan);
        *value = word.length ? strtoull(word.text, NULL, 10) : 0;
        return (word.length && !must_be_finite) || scan_check_number(scan, word);
    }
    if (scan->end - scan->at < size) {
        return scan_refuse(scan, "the file is cut off");
    }
    *value = 0;
    for (int i = 0; i < size; i++) {
        *value = *value << 8 | (uint8_t)scan->at[header->is_big_endian ? i : size - 1 - i];
    }
    scan->at += size;
    return true;
}

/* A triangle strip's list has -1 between its strips. */
static bool check_property(Scanner *scan, const PlyHeader *header, const PlyProperty *property)
{
    uint64_t count = 1;
    if (property->count_size && !read_value(scan, header, property->count_size, true, &count)) {
        return false;
    }
    for (uint64_t i = 0; i < count; i++) {
        uint64_t value = 0;
        if (!read_value(scan, header, property->size, property->is_position, &value)) {
            return false;
        }
        if (property->is_corners && value >= header->vertices && (uint32_t)value != UINT32_MAX) {
            return scan_refuse_index(scan, (long long)value, (long long)header->vertices);
        }
    }
    return true;
}

static void pass_blank_lines(Scanner *scan)
{
    Scanner ahead = *scan;
    while (!scan_word(&ahead).length && scan_line(&ahead)) {
        *scan = ahead;
    }
}

static bool check_elements(Scanner *scan, const PlyHeader *header, const PlyElement *element)
{
    for (uint64_t i = 0; i < element->count && element->first < element->end; i++) {
        if (header->is_text) {
            pass_blank_lines(scan);
        }
        for (size_t k = element->first; k < element->end; k++) {
            if (!check_property(scan, header, &header->properties[k])) {
                return false;
            }
        }
        if (header->is_text) {
            scan_line(scan);
        }
    }
    return true;
}

bool check_ply(Scanner *scan)
{
    PlyHeader header = {0};
    bool ok = read_header(scan, &header);
    scan->line = header.is_text ? scan->line : 0;
    for (size_t i = 0; ok && i < header.element_count; i++) {
        ok = check_elements(scan, &header, &header.elements[i]);
    }
    return ok;
}

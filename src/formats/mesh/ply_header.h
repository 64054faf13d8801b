/* What a PLY file's header says of its data. */
#ifndef CLEAVE_FORMATS_MESH_PLY_HEADER_H
#define CLEAVE_FORMATS_MESH_PLY_HEADER_H

#include "formats/mesh/scan.h"

enum { PLY_MAX_ELEMENTS = 64, PLY_MAX_PROPERTIES = 1024 };

/* What a property is for: the first of a vertex's numbers of each kind, or a list of a face. */
enum {
    PLY_POSITION = 0,
    PLY_NORMAL = 3,
    PLY_UV = 6,
    PLY_COLOR = 8,
    PLY_VERTEX_NUMBERS = 12,
    PLY_CORNERS = PLY_VERTEX_NUMBERS,
    PLY_STRIPS,
    PLY_CORNER_UVS,
    PLY_UNUSED
};

typedef struct PlyType {
    int size; /* In bytes; zero for none. */
    bool is_signed, is_float;
} PlyType;

typedef struct PlyProperty {
    PlyType type, count_type; /* Only a list has a count. */
    int role;
} PlyProperty;

typedef enum PlyKind { PLY_VERTICES, PLY_FACES, PLY_TRIANGLE_STRIPS, PLY_OTHER } PlyKind;

typedef struct PlyElement {
    PlyKind kind;
    uint64_t count;
    size_t first, end; /* Its properties. */
} PlyElement;

typedef struct PlyHeader {
    bool is_text, is_big_endian;
    bool has_role[PLY_UNUSED + 1];
    uint64_t vertices;
    char *texture; /* MeshLab names one in a comment. The caller frees it, also after a failure. */
    PlyElement elements[PLY_MAX_ELEMENTS];
    PlyProperty properties[PLY_MAX_PROPERTIES];
    size_t element_count, property_count;
} PlyHeader;

/* Fills a zeroed header, and leaves the scanner at the first byte of data. */
bool ply_read_header(Scanner *scan, PlyHeader *header);

#endif

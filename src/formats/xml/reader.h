/* What the parts of the XML reader share. A function that fails leaves the cause in the reader's
 * error; document.c puts the file and the line before it. */
#ifndef CLEAVE_FORMATS_XML_READER_H
#define CLEAVE_FORMATS_XML_READER_H

#include "base/log.h"
#include "base/name_map.h"
#include "scene/scene.h"

enum {
    FORMAT_VERSION = 1,
    MAX_NESTING = 1024,
    MAX_INCLUDE_DEPTH = 64,
    MAX_FILES = 100000,
    MAX_OBJECTS = 1 << 26,
    MAX_ATTRIBUTES = 256 /* Both of XML attributes on an element, and of named attributes. */
};

/* Which elements an element may hold. */
typedef enum XmlContent {
    CONTENT_ROOT,
    CONTENT_SCENE,
    CONTENT_GRAPH,
    CONTENT_GEOMETRY_ATTRIBUTES,
    CONTENT_OBJECT_ATTRIBUTES,
    CONTENT_GRIDS,
    CONTENT_NOTHING,
    CONTENT_SKIPPED /* Anything, since the element itself was warned of. */
} XmlContent;

/* What an element inherits from those around it. */
typedef struct XmlScope {
    XmlContent content;
    Transform transform;
    uint32_t shader;
    int32_t object; /* The declared object that geometry goes to; negative for none. */
    bool smooth;
    bool in_library; /* Geometry is named, but not placed. */
    float dicing_rate;
    /* The shader, the geometry or the run of objects that the content describes. */
    size_t subject, subject_count;
} XmlScope;

typedef struct XmlDocument XmlDocument;
typedef struct XmlElement XmlElement;
typedef struct XmlReader XmlReader;

/* A run of items that an update has copied from the earlier scene, which still owns them. */
typedef struct BorrowedRange {
    SceneList list;
    size_t from, to, count;
} BorrowedRange;

enum { PART_TIME = SCENE_PARTS }; /* It has no revision, but is given or not like the others. */

struct XmlReader {
    Scene *scene;
    const Log *log;
    Error *error;
    /* Given each element of every file. `content` is what the element's parent allows. */
    bool (*read_element)(XmlReader *reader, XmlContent content, XmlElement *element,
                         XmlScope *scope);
    XmlDocument *document;           /* The innermost open file. */
    struct XML_ParserStruct *parser; /* Its parser. */
    const char *path;                /* Its path. */
    ARRAY(XmlScope) scopes;
    NameMap shaders, objects, geometries, images;
    NameMap nodes;    /* Of the graph that is being read. */
    NameMap warnings; /* Those already given, so that a repeated slip is reported once. */
    NameMap included; /* From a file and a state to the geometries that it gave. */
    size_t files_read;
    size_t other_elements; /* A count of all that are not geometry. */
    unsigned given_parts;  /* A bit for each ScenePart whose settings the file has. */
    Scene *earlier;        /* What is being updated; NULL when a scene is loaded. */
    ARRAY(BorrowedRange) borrowed;
    ByteArray is_kept; /* For each of the earlier scene's elements. */
};

/* Readers take the attributes that they know, and the rest are warned of. */
struct XmlElement {
    const char *name;
    const char **attributes; /* Names and values in turn. */
    size_t count;
    bool taken[MAX_ATTRIBUTES];
    /* What was looked for, which gives the spellings to suggest. */
    const char *asked[32];
    size_t asked_count;
    FieldTable tables[2];
    size_t table_count;
};

/* `scope` starts as a copy of the parent's with nothing allowed inside, and the children inherit
 * what it is changed to. */
typedef bool ElementReader(XmlReader *reader, XmlElement *element, XmlScope *scope);

#define REFUSE(reader, ...) FAIL((reader)->error, CLEAVE_ERROR_INPUT, __VA_ARGS__)

/* reader.c */
uint64_t reader_line(const XmlReader *reader);
bool reader_is_at_top(const XmlReader *reader); /* Directly inside the first file's root. */
bool reader_warn(XmlReader *reader, const char *format, ...) PRINTF_LIKE(2);

/* document.c */
bool read_document(XmlReader *reader, const char *path, const XmlScope *scope);

/* elements.c */
bool read_element(XmlReader *reader, XmlContent content, XmlElement *element, XmlScope *scope);

/* attributes.c. An absent attribute gives NULL, or leaves the result as it was. */
const char *element_peek(const XmlElement *element, const char *name);
const char *element_take(XmlElement *element, const char *name);
const char *element_require(XmlReader *reader, XmlElement *element, const char *name);
bool element_numbers(XmlReader *reader, XmlElement *element, const char *name, float *numbers,
                     size_t count);
bool element_integer(XmlReader *reader, XmlElement *element, const char *name, int low, int high,
                     int *integer);
bool element_flag(XmlReader *reader, XmlElement *element, const char *name, bool *flag);
bool element_choice(XmlReader *reader, XmlElement *element, const char *name, const char *choices,
                    int32_t *choice);
/* `kind` is an element's name. Only settings have ranges to check; a node's sockets have none. */
bool element_settings(XmlReader *reader, XmlElement *element, const char *kind, FieldTable table,
                      void *owner);
bool element_sockets(XmlReader *reader, XmlElement *element, const char *kind, ShaderNode *node);
bool element_warn_of_rest(XmlReader *reader, const XmlElement *element);
/* Passes `ok` on, and puts the attribute's name before the error when it is false. */
bool prefix_attribute_error(XmlReader *reader, const char *name, bool ok);
bool reader_look_up(XmlReader *reader, const NameMap *map, const char *kind, const char *name,
                    size_t *index);

/* arrays.c: text, or a part of a binary file. Each result must start empty. */
bool element_floats(XmlReader *reader, XmlElement *element, const char *name, size_t width,
                    FloatArray *floats);
bool element_indices(XmlReader *reader, XmlElement *element, const char *name, UintArray *indices);
bool element_bytes(XmlReader *reader, XmlElement *element, const char *name, ByteArray *bytes);

/* geometry.c: appends a geometry with the element's name and shaders, as the scope's subject. */
Geometry *declare_geometry(XmlReader *reader, XmlElement *element, XmlScope *scope,
                           GeometryKind kind);

/* objects.c: gives the geometry to the scope's object, or to a new one. */
bool place_geometry(XmlReader *reader, const XmlScope *scope, size_t geometry);
bool add_object_attribute(XmlReader *reader, const XmlScope *scope, const char *name,
                          int components, const FloatArray *values);
bool check_object_room(XmlReader *reader, size_t added);
/* One of a list of matrices, inside the scope's transform. */
enum { MATRIX_FLOATS = sizeof(Transform) / sizeof(float) };
Transform placed_matrix(const XmlScope *scope, const FloatArray *matrices, size_t index);

/* images.c */
bool declare_image(XmlReader *reader, const char *name);

/* update.c. If it succeeds, finishing exchanges the contents of `scene` and `earlier`. Either way
 * `scene` is then only fit to be destroyed. */
bool mark_element(XmlReader *reader);
bool update_finish(XmlReader *reader, const char *path, bool was_read);

ElementReader read_include, read_shader, read_background, read_node, read_connect, read_image;
ElementReader read_mesh, read_curves, read_points, read_attribute, read_volume, read_grid;
ElementReader read_object, read_instances, read_light, read_keep;

#endif

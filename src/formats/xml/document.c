/* Runs Expat over one file, keeps the stack of scopes, and puts the place before each message. */
#include "base/encoding.h"
#include "base/file.h"
#include "formats/path.h"
#include "formats/xml/reader.h"

#include <errno.h>
#include <expat.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Expat scans an unfinished tag again with each piece, so pieces are large, and grow while a tag
 * goes on. Its buffer cannot pass 2 GiB. */
enum { MIN_CHUNK_BYTES = 1 << 27, MAX_CHUNK_BYTES = 1 << 29 };

struct XmlDocument {
    XmlReader *reader;
    XmlDocument *parent;
    int depth;
    XML_Parser parser;
    FILE *stream;
    FileStatus status;
    size_t elements;
    bool failed;
    bool inner_failed; /* An included file has given the error its place. */
};

static void stop(XmlDocument *document)
{
    const XmlReader *reader = document->reader;
    if (!document->inner_failed) {
        error_prefix(reader->error, "%s:%" PRIu64 ": ", reader->path, reader_line(reader));
    }
    if (document->parent) {
        document->parent->inner_failed = true;
    }
    document->failed = true;
    XML_StopParser(document->parser, XML_FALSE);
}

static bool open_element(XmlReader *reader, const char *name, const char **attributes)
{
    XmlElement element = {.name = name, .attributes = attributes};
    while (attributes[2 * element.count]) {
        element.count++;
    }
    if (element.count > MAX_ATTRIBUTES) {
        return REFUSE(reader, "<%s> has more than %d attributes", name, MAX_ATTRIBUTES);
    }
    if (reader->scopes.count > MAX_NESTING) {
        return REFUSE(reader, "elements are nested more than %d deep", MAX_NESTING);
    }
    XmlScope scope = ARRAY_LAST(&reader->scopes);
    const XmlContent content = scope.content;
    scope.content = CONTENT_NOTHING;
    return (!reader_is_at_top(reader) || mark_element(reader)) &&
           reader->read_element(reader, content, &element, &scope) &&
           (scope.content == CONTENT_SKIPPED || element_warn_of_rest(reader, &element)) &&
           ARRAY_PUSH(&reader->scopes, scope, reader->error);
}

static void on_start(void *user, const char *name, const char **attributes)
{
    XmlDocument *document = user;
    document->elements++;
    if (!document->failed && !open_element(document->reader, name, attributes)) {
        stop(document);
    }
}

static void on_end(void *user, const char *name)
{
    (void)name;
    XmlDocument *document = user;
    document->reader->scopes.count -= !document->failed;
}

static void on_text(void *user, const char *text, int length)
{
    XmlDocument *document = user;
    XmlReader *reader = document->reader;
    while (length > 0 && (unsigned char)text[length - 1] <= ' ') {
        length--;
    }
    if (length > 0 && !document->failed && ARRAY_LAST(&reader->scopes).content != CONTENT_SKIPPED &&
        !reader_warn(reader, "text between tags is ignored")) {
        stop(document);
    }
}

/* Scenes need no entities, and refusing their declarations leaves nothing to expand or fetch. */
static void on_doctype(void *user, const char *name, const char *system_id, const char *public_id,
                       int has_declarations)
{
    (void)name;
    (void)public_id;
    XmlDocument *document = user;
    if (has_declarations || system_id) {
        error_set(document->reader->error, CLEAVE_ERROR_UNSUPPORTED,
                  "a DOCTYPE with declarations is not supported");
        stop(document);
    }
}

/* Single-byte encodings, such as Windows-1252. */
static int on_encoding(void *user, const char *name, XML_Encoding *encoding)
{
    (void)user;
    return encoding_code_points(name, encoding->map) ? XML_STATUS_OK : XML_STATUS_ERROR;
}

/* Editors change a file's encoding and leave its declaration, so the bytes overrule that. */
static const char *evident_encoding(FILE *stream)
{
    char head[64] = "";
    const size_t size = fread(head, 1, sizeof head - 1, stream);
    if (fseeko(stream, 0, SEEK_SET) || size < 3) {
        return NULL;
    }
    if (memcmp(head, "\xff\xfe", 2) == 0 || memcmp(head, "\xfe\xff", 2) == 0) {
        return "UTF-16";
    }
    const bool claims_wide = strstr(head, "utf-16") || strstr(head, "UTF-16");
    return claims_wide || memcmp(head, "\xef\xbb\xbf", 3) == 0 ? "UTF-8" : NULL;
}

static bool fail_parse(XmlDocument *document)
{
    if (document->failed) {
        return false;
    }
    const enum XML_Error code = XML_GetErrorCode(document->parser);
    Error *error = document->reader->error;
    if (code == XML_ERROR_NO_MEMORY) {
        error_set(error, CLEAVE_ERROR_MEMORY, "out of memory, or a tag is longer than 1 GiB");
    } else if (!document->elements && !document->parent &&
               !path_has_extension(document->reader->path, ".xml")) {
        error_set(
            error, CLEAVE_ERROR_INPUT,
            "this is not a kind of file that Cleave reads. It reads Cycles' XML, .gltf, .glb, "
            ".obj, .ply, .stl, .fbx and .vdb, and the program reads .blend, USD and Alembic too");
    } else if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN) {
        error_set(error, CLEAVE_ERROR_INPUT, "the file %s",
                  document->status.size ? "ends before its XML does; is it cut off?" : "is empty");
    } else {
        error_set(error, CLEAVE_ERROR_INPUT, "bad XML at column %" PRIu64 ": %s",
                  (uint64_t)XML_GetCurrentColumnNumber(document->parser) + 1,
                  XML_ErrorString(code));
    }
    stop(document);
    return false;
}

static bool feed(XmlDocument *document)
{
    size_t left = document->status.size;
    size_t piece = MIN_CHUNK_BYTES;
    do {
        const size_t wanted = MIN(left, piece);
        void *buffer = XML_GetBuffer(document->parser, (int)wanted + 1);
        if (!buffer) {
            return fail_parse(document);
        }
        const size_t got = fread(buffer, 1, wanted, document->stream);
        if (ferror(document->stream)) {
            return FAIL(document->reader->error, CLEAVE_ERROR_FILE, "%s: cannot read: %s",
                        document->reader->path, strerror(errno));
        }
        left = got ? left - got : 0;
        const size_t elements = document->elements;
        if (XML_ParseBuffer(document->parser, (int)got, left == 0) != XML_STATUS_OK) {
            return fail_parse(document);
        }
        piece = document->elements == elements ? MIN(piece * 2, MAX_CHUNK_BYTES) : MIN_CHUNK_BYTES;
    } while (left);
    return true;
}

static void *expat_resize(void *block, size_t size)
{
    return memory_resize(block, size, 1, NULL);
}

static void *expat_new(size_t size)
{
    return expat_resize(NULL, size);
}

static bool parse(XmlDocument *document, const char *path, const XmlScope *scope)
{
    static const XML_Memory_Handling_Suite memory = {expat_new, expat_resize, memory_free};
    XmlReader *reader = document->reader;
    document->parser = XML_ParserCreate_MM(evident_encoding(document->stream), &memory, NULL);
    if (!document->parser) {
        return FAIL_MEMORY(reader->error);
    }
    XML_SetUserData(document->parser, document);
    XML_SetElementHandler(document->parser, on_start, on_end);
    XML_SetCharacterDataHandler(document->parser, on_text);
    XML_SetStartDoctypeDeclHandler(document->parser, on_doctype);
    XML_SetUnknownEncodingHandler(document->parser, on_encoding, NULL);

    const char *outer_path = reader->path;
    const size_t outer_scopes = reader->scopes.count;
    XmlScope root = *scope;
    root.content = CONTENT_ROOT;
    reader->document = document;
    reader->parser = document->parser;
    reader->path = path;
    const bool ok = ARRAY_PUSH(&reader->scopes, root, reader->error) && feed(document);
    reader->document = document->parent;
    reader->parser = document->parent ? document->parent->parser : NULL;
    reader->path = outer_path;
    reader->scopes.count = outer_scopes;
    XML_ParserFree(document->parser);
    return ok;
}

static bool check_file(XmlDocument *document, const char *path)
{
    XmlReader *reader = document->reader;
    for (const XmlDocument *outer = document->parent; outer; outer = outer->parent) {
        if (is_same_file(&outer->status, &document->status)) {
            return REFUSE(reader, "the includes form a loop: %s is already being read", path);
        }
    }
    if (document->depth > MAX_INCLUDE_DEPTH) {
        return REFUSE(reader, "includes are nested more than %d deep", MAX_INCLUDE_DEPTH);
    }
    return ++reader->files_read <= MAX_FILES ||
           REFUSE(reader, "the scene has more than %d includes", MAX_FILES);
}

bool read_document(XmlReader *reader, const char *path, const XmlScope *scope)
{
    XmlDocument document = {.reader = reader,
                            .parent = reader->document,
                            .depth = reader->document ? reader->document->depth + 1 : 0};
    document.stream = input_open(path, &document.status, reader->error);
    if (!document.stream) {
        return false;
    }
    const bool ok = check_file(&document, path) &&
                    name_map_set(&reader->scene->sources, path, 0, reader->error) &&
                    parse(&document, path, scope);
    fclose(document.stream);
    return ok;
}

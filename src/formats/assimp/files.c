/* Assimp's access to files, so that a material library is found in any letter case, and a missing
 * one is reported. */
#include "base/file.h"
#include "formats/assimp/import.h"
#include "formats/path.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

typedef struct Files {
    struct aiFileIO io; /* First, so that it points at the whole. */
    Error missing;      /* The first file that could not be read. */
} Files;

typedef struct OpenFile {
    struct aiFile file; /* Likewise. */
    ByteArray contents;
    size_t position;
} OpenFile;

static size_t read_file(struct aiFile *file, char *target, size_t size, size_t count)
{
    OpenFile *open = (OpenFile *)file;
    count = size ? MIN(count, (open->contents.count - open->position) / size) : 0;
    if (count) {
        memcpy(target, open->contents.items + open->position, size * count);
    }
    open->position += size * count;
    return count;
}

static size_t tell_file(struct aiFile *file)
{
    return ((OpenFile *)file)->position;
}

static size_t size_of_file(struct aiFile *file)
{
    return ((OpenFile *)file)->contents.count;
}

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    offset += origin == aiOrigin_CUR   ? tell_file(file)
              : origin == aiOrigin_END ? size_of_file(file)
                                       : 0;
    if (offset > size_of_file(file)) {
        return aiReturn_FAILURE;
    }
    ((OpenFile *)file)->position = offset;
    return aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    ARRAY_FREE(&((OpenFile *)file)->contents);
    memory_free(file);
}

/* Each element takes a line of text, or at least a byte. */
static bool is_whole_ply(const char *text, size_t size)
{
    const char *header_end = strstr(text, "end_header");
    const char *body = header_end ? strpbrk(header_end, "\r\n") : NULL;
    if (!body) {
        return false;
    }
    double wanted = 0;
    for (const char *at = strstr(text, "\nelement "); at && at < body;
         at = strstr(at + 1, "\nelement ")) {
        const char *name = at + strlen("\nelement ");
        wanted += (double)strtoull(name + strcspn(name, " "), NULL, 10);
    }
    const char *format = strstr(text, "format ascii");
    if (!format || format > body) {
        return wanted <= (double)(size - (size_t)(body - text));
    }
    for (body += strspn(body, "\r\n"); *body; body += strspn(body, "\r\n")) {
        body += strcspn(body, "\r\n");
        wanted--;
    }
    return wanted <= 0;
}

/* Given a text file that ends early, Assimp hangs or makes do with what there is. */
static bool check_whole(const char *path, const ByteArray *contents, Error *error)
{
    const char *text = (const char *)contents->items;
    const bool is_text_stl = path_has_extension(path, ".stl") && strncmp(text, "solid", 5) == 0 &&
                             strlen(text) == contents->count;
    if (is_text_stl ? !strstr(text, "endsolid")
                    : path_has_extension(path, ".ply") && !is_whole_ply(text, contents->count)) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: the file is cut off", path);
    }
    return true;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode)
{
    (void)mode;
    Error error;
    char *path = path_resolve("", name, &error);
    OpenFile *open = path ? NEW(OpenFile, 1, &error) : NULL;
    const bool ok = open && file_read(path, &open->contents, &error) &&
                    check_whole(path, &open->contents, &error);
    memory_free(path);
    if (!ok) {
        Error *missing = &((Files *)io)->missing;
        *missing = missing->status && error.status != CLEAVE_ERROR_MEMORY ? *missing : error;
        if (open) {
            close_file(io, &open->file);
        }
        return NULL;
    }
    ByteArray *contents = &open->contents;
    if (contents->count >= 3 && memcmp(contents->items, "\xef\xbb\xbf", 3) == 0) {
        contents->count -= 3; /* Assimp would take a byte-order mark for part of the first word. */
        memmove(contents->items, contents->items + 3, contents->count);
    }
    open->file = (struct aiFile){.ReadProc = read_file,
                                 .TellProc = tell_file,
                                 .FileSizeProc = size_of_file,
                                 .SeekProc = seek_file};
    return &open->file;
}

bool import_file(Import *import)
{
    const char *path = import->model->path;
    Files files = {.io = {open_file, close_file, NULL}};
    import->source =
        import->assimp->aiImportFileEx(path, aiProcess_ValidateDataStructure, &files.io);
    const Error *missing = &files.missing;
    if (missing->status == CLEAVE_ERROR_MEMORY || (missing->status && !import->source)) {
        return FAIL(import->error, missing->status, "%s", missing->message);
    }
    if (!import->source) {
        return FAIL(import->error, CLEAVE_ERROR_INPUT, "%s: %s", path,
                    import->assimp->aiGetErrorString());
    }
    return !missing->status ||
           log_warning(import->model->log, import->error, "%s: %s", path, missing->message);
}

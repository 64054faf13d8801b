/* Assimp's access to files, so that a material library is found in any letter case, and a missing
 * one is reported. */
#include "base/file.h"
#include "formats/assimp/import.h"
#include "formats/path.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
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

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode)
{
    (void)mode;
    Error error;
    char *path = path_resolve("", name, &error);
    OpenFile *open = path ? NEW(OpenFile, 1, &error) : NULL;
    const bool ok = open && file_read(path, &open->contents, &error);
    memory_free(path);
    if (!ok) {
        Error *missing = &((Files *)io)->missing;
        *missing = missing->status && error.status != CLEAVE_ERROR_MEMORY ? *missing : error;
        memory_free(open);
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

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    ARRAY_FREE(&((OpenFile *)file)->contents);
    memory_free(file);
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

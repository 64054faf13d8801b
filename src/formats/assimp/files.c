/* Assimp's access to files, so that a material library is found in any letter case, and a missing
 * one is reported. */
#include "formats/assimp/check.h"
#include "formats/assimp/import.h"
#include "formats/path.h"
#include "formats/text.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <string.h>

typedef struct AssimpFiles {
    struct aiFileIO io; /* First, so that it points at the whole. */
    Error missing;      /* The first file that could not be read. */
    const char *path;
    ByteArray model; /* Read once, though Assimp opens it again and again. */
} AssimpFiles;

typedef struct OpenFile {
    struct aiFile file; /* Likewise. */
    ByteArray contents;
    bool is_borrowed;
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
    if (!((OpenFile *)file)->is_borrowed) {
        ARRAY_FREE(&((OpenFile *)file)->contents);
    }
    memory_free(file);
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode)
{
    (void)mode;
    Error error;
    char *path = path_resolve("", name, &error);
    OpenFile *open = path ? NEW(OpenFile, 1, &error) : NULL;
    AssimpFiles *files = (AssimpFiles *)io;
    const bool is_model = open && strcmp(name, files->path) == 0;
    if (is_model) {
        open->contents = files->model;
        open->is_borrowed = true;
    }
    const bool ok = is_model || (open && text_read(path, &open->contents, &error));
    memory_free(path);
    if (!ok) {
        Error *missing = &files->missing;
        *missing = missing->status && error.status != CLEAVE_ERROR_MEMORY ? *missing : error;
        if (open) {
            close_file(io, &open->file);
        }
        return NULL;
    }
    open->file = (struct aiFile){.ReadProc = read_file,
                                 .TellProc = tell_file,
                                 .FileSizeProc = size_of_file,
                                 .SeekProc = seek_file};
    return &open->file;
}

/* Assimp reads past the last line of a PLY file unless it has an ending. */
static bool end_last_line(ByteArray *contents, Error *error)
{
    return memchr(contents->items, 0, contents->count) || ARRAY_PUSH(contents, '\n', error);
}

bool import_file(AssimpImport *import)
{
    const char *path = import->model->path;
    AssimpFiles files = {.io = {open_file, close_file, NULL}, .path = path};
    const bool is_sound =
        text_read(path, &files.model, import->error) &&
        check_model_file(path, &files.model, import->model->log, import->error) &&
        (!path_has_extension(path, ".ply") || end_last_line(&files.model, import->error));
    if (is_sound) {
        import->source =
            import->assimp->aiImportFileEx(path, aiProcess_ValidateDataStructure, &files.io);
    }
    ARRAY_FREE(&files.model);
    if (!is_sound) {
        return false;
    }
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

/* Arrays, written as text or as "@FILE" or "@FILE[BEGIN:END]": bytes of a little-endian file. */
#include "base/file.h"
#include "formats/base64.h"
#include "formats/path.h"
#include "formats/xml/reader.h"
#include "scene/number.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct FileSlice {
    char *path;
    FILE *stream;
    uint64_t begin, end;
} FileSlice;

/* Cuts "[BEGIN:END]" off the name, if it is there. */
static bool cut_range(char *name, FileSlice *slice)
{
    char *bracket = strrchr(name, '[');
    if (!bracket) {
        return false;
    }
    char *rest = NULL;
    slice->begin = strtoull(bracket + 1, &rest, 10);
    if (*rest != ':') {
        return false;
    }
    slice->end = strtoull(rest + 1, &rest, 10);
    if (strcmp(rest, "]") != 0) {
        return false;
    }
    *bracket = 0;
    return true;
}

static bool fail_slice(XmlReader *reader, const FileSlice *slice, const char *cause)
{
    return FAIL(reader->error, CLEAVE_ERROR_FILE, "%s: cannot read: %s", slice->path, cause);
}

/* Close the slice even after a failure. */
static bool slice_open(XmlReader *reader, const char *reference, size_t item_size, FileSlice *slice)
{
    *slice = (FileSlice){0};
    char *name = string_copy(reference + 1, reader->error);
    const bool has_range = name && cut_range(name, slice);
    slice->path = name ? path_resolve(reader->path, name, reader->error) : NULL;
    memory_free(name);
    if (!slice->path || !name_map_set(&reader->scene->sources, slice->path, 0, reader->error)) {
        return false;
    }
    FileStatus status;
    slice->stream = input_open(slice->path, &status, reader->error);
    if (!slice->stream) {
        return false;
    }
    const uint64_t size = status.size;
    if (!has_range) {
        slice->begin = 0;
        slice->end = size;
    }
    if (slice->begin > slice->end || slice->end > size) {
        return REFUSE(reader, "bytes %" PRIu64 " to %" PRIu64 " are not in %s, which has %" PRIu64,
                      slice->begin, slice->end, slice->path, size);
    }
    return (slice->end - slice->begin) % item_size == 0 ||
           REFUSE(reader, "%" PRIu64 " bytes of %s are not a whole number of %zu-byte items",
                  slice->end - slice->begin, slice->path, item_size);
}

static bool slice_read(XmlReader *reader, const FileSlice *slice, void *target)
{
    const size_t size = slice->end - slice->begin;
    if (size && (fseeko(slice->stream, (int64_t)slice->begin, SEEK_SET) ||
                 fread(target, 1, size, slice->stream) < size)) {
        return fail_slice(reader, slice,
                          feof(slice->stream) ? "it has become shorter" : strerror(errno));
    }
    return true;
}

static void slice_close(FileSlice *slice)
{
    if (slice->stream) {
        fclose(slice->stream);
    }
    memory_free(slice->path);
}

/* Fills an empty array with whole items of `width` elements each. */
static bool read_binary(XmlReader *reader, const char *reference, size_t width, void *items,
                        size_t *count, size_t *capacity, size_t size)
{
    FileSlice slice;
    bool ok = slice_open(reader, reference, width * size, &slice);
    const size_t added = (slice.end - slice.begin) / size;
    if (ok && array_reserve(items, count, capacity, size, added, reader->error)) {
        void *target = NULL;
        memcpy(&target, items, sizeof target);
        ok = slice_read(reader, &slice, target);
        *count = ok ? added : 0;
    } else {
        ok = false;
    }
    slice_close(&slice);
    return ok;
}

bool element_floats(XmlReader *reader, XmlElement *element, const char *name, size_t width,
                    FloatArray *floats)
{
    const char *text = element_take(element, name);
    if (text && *text == '@') {
        return prefix_attribute_error(
            reader, name,
            read_binary(reader, text, width, ARRAY_PARTS(floats)) &&
                floats_check_finite(floats->items, floats->count, reader->error));
    }
    return !text || prefix_attribute_error(reader, name,
                                           parse_float_list(text, width, floats, reader->error));
}

bool element_indices(XmlReader *reader, XmlElement *element, const char *name, UintArray *indices)
{
    const char *text = element_take(element, name);
    return !text ||
           prefix_attribute_error(reader, name,
                                  *text == '@' ? read_binary(reader, text, 1, ARRAY_PARTS(indices))
                                               : parse_index_list(text, indices, reader->error));
}

bool element_bytes(XmlReader *reader, XmlElement *element, const char *name, ByteArray *bytes)
{
    const char *text = element_take(element, name);
    return !text ||
           prefix_attribute_error(reader, name,
                                  *text == '@' ? read_binary(reader, text, 1, ARRAY_PARTS(bytes))
                                               : base64_decode(text, bytes, reader->error));
}

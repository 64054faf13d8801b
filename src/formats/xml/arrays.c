/* Arrays, written as text or as "@FILE" or "@FILE[BEGIN:END]": bytes of a little-endian file. */
#include "formats/base64.h"
#include "formats/path.h"
#include "formats/xml/reader.h"
#include "scene/number.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct FileSlice {
    char *path;
    int descriptor;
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
    *slice = (FileSlice){.descriptor = -1};
    char *name = string_copy(reference + 1, reader->error);
    const bool has_range = name && cut_range(name, slice);
    slice->path = name ? path_resolve(reader->path, name, reader->error) : NULL;
    memory_free(name);
    if (!slice->path || !name_map_set(&reader->scene->sources, slice->path, 0, reader->error)) {
        return false;
    }
    struct stat status;
    slice->descriptor = open(slice->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (slice->descriptor < 0 || fstat(slice->descriptor, &status)) {
        return fail_slice(reader, slice, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return fail_slice(reader, slice, "not a regular file");
    }
    const uint64_t size = (uint64_t)status.st_size;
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
    for (uint64_t at = slice->begin; at < slice->end;) {
        const ssize_t got = pread(slice->descriptor, (char *)target + (at - slice->begin),
                                  slice->end - at, (off_t)at);
        if (got <= 0) {
            return fail_slice(reader, slice, got ? strerror(errno) : "it has become shorter");
        }
        at += (uint64_t)got;
    }
    return true;
}

static void slice_close(FileSlice *slice)
{
    if (slice->descriptor >= 0) {
        close(slice->descriptor);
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

/* Reads a text file, converting UTF-16 to UTF-8 and dropping a byte-order mark. */
#include "formats/text.h"

#include "base/encoding.h"
#include "base/file.h"

#include <string.h>

static bool starts_with(const ByteArray *contents, const char *mark)
{
    return contents->count >= strlen(mark) && memcmp(contents->items, mark, strlen(mark)) == 0;
}

static bool convert_from_utf16(const char *path, ByteArray *contents, Error *error)
{
    ByteArray text = {0};
    if (!ARRAY_RESIZE(&text, contents->count / 2 * 3 + 1, error)) {
        return false;
    }
    const size_t size = contents->count;
    const size_t read = utf8_from_utf16(contents->items, size, (char *)text.items, &text.count);
    ARRAY_FREE(contents);
    if (read < size) {
        ARRAY_FREE(&text);
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: its UTF-16 is wrong or cut off at byte %zu",
                    path, read);
    }
    *contents = text;
    return true;
}

bool text_read(const char *path, ByteArray *contents, Error *error)
{
    if (!file_read(path, contents, error)) {
        return false;
    }
    if (starts_with(contents, "\xef\xbb\xbf")) {
        contents->count -= 3;
        memmove(contents->items, contents->items + 3, contents->count + 1);
        return true;
    }
    return !(starts_with(contents, "\xff\xfe") || starts_with(contents, "\xfe\xff")) ||
           convert_from_utf16(path, contents, error);
}

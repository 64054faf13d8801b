/* Reads a text file, converting UTF-16 to UTF-8 and dropping a byte-order mark. */
#include "formats/text.h"

#include "base/file.h"

#include <iconv.h>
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
    char *from = (char *)contents->items;
    char *to = (char *)text.items;
    size_t unread = contents->count;
    size_t room = text.count - 1;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &from, &unread, &to, &room);
        iconv_close(converter);
    }
    const size_t read = contents->count - unread;
    text.count -= room + 1;
    ARRAY_FREE(contents);
    if (unread) {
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

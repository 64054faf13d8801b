/* Encodings of text through iconv. */
#include "base/encoding.h"

#include <iconv.h>
#include <stdint.h>

size_t utf8_from_utf16(const void *bytes, size_t size, char *text, size_t *length)
{
    char *from = (char *)bytes;
    char *to = text;
    size_t unread = size;
    size_t room = size / 2 * 3;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &from, &unread, &to, &room);
        iconv_close(converter);
    }
    *length = (size_t)(to - text);
    return size - unread;
}

bool encoding_code_points(const char *name, int points[256])
{
    iconv_t converter = iconv_open("UTF-32LE", name);
    if ((intptr_t)converter == -1) {
        return false;
    }
    for (int byte = 0; byte < 256; byte++) {
        char in = (char)byte;
        uint8_t out[4] = {0};
        char *from = &in;
        char *to = (char *)out;
        size_t from_size = 1;
        size_t to_size = sizeof out;
        iconv(converter, &from, &from_size, &to, &to_size);
        iconv(converter, NULL, NULL, &to, &to_size);
        points[byte] = to_size ? -1 : out[0] | out[1] << 8 | out[2] << 16;
    }
    iconv_close(converter);
    return true;
}

/* Encodings of text through Windows' code pages. */
#include "base/encoding.h"

#include "base/windows/win32.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static wchar_t unit_at(const uint8_t *bytes, size_t at)
{
    const bool is_big_endian = bytes[0] == 0xfe;
    return (wchar_t)(bytes[at + is_big_endian] | bytes[at + !is_big_endian] << 8);
}

/* One character at a time, as Windows does not say where it found a fault. */
size_t utf8_from_utf16(const void *bytes, size_t size, char *text, size_t *length)
{
    size_t read = 2;
    for (*length = 0; read + 2 <= size;) {
        const int count = IS_HIGH_SURROGATE(unit_at(bytes, read)) && read + 4 <= size ? 2 : 1;
        const wchar_t units[2] = {unit_at(bytes, read), count > 1 ? unit_at(bytes, read + 2) : 0};
        const int written = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, count,
                                                text + *length, 3 * count, NULL, NULL);
        if (!written) {
            break;
        }
        *length += (size_t)written;
        read += 2 * (size_t)count;
    }
    return read;
}

/* 0 for a name that is not known. */
static UINT code_page(const char *name)
{
    /* A number after the start is added. */
    static const struct {
        const char *start;
        UINT page;
    } families[] = {{"windows-", 0},      {"cp", 0},         {"ibm", 0},
                    {"iso-8859-", 28590}, {"latin1", 28591}, {"koi8-r", 20866},
                    {"macintosh", 10000}, {"koi8-u", 21866}, {"ascii", 20127},
                    {"gbk", 936},         {"shift_jis", 932}};
    for (size_t i = 0; i < ARRAYSIZE(families); i++) {
        const size_t length = strlen(families[i].start);
        if (_strnicmp(name, families[i].start, length) == 0) {
            return families[i].page + (UINT)strtoul(name + length, NULL, 10);
        }
    }
    return 0;
}

bool encoding_code_points(const char *name, int points[256])
{
    const UINT page = code_page(name);
    if (!page || !IsValidCodePage(page)) {
        return false;
    }
    for (int byte = 0; byte < 256; byte++) {
        wchar_t unit = 0;
        const char in = (char)byte;
        points[byte] =
            MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, &in, 1, &unit, 1) ? unit : -1;
    }
    return true;
}

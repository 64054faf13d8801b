/* Other encodings of text than UTF-8, through the system's tables. */
#ifndef CLEAVE_BASE_ENCODING_H
#define CLEAVE_BASE_ENCODING_H

#include <stdbool.h>
#include <stddef.h>

/* Converts UTF-16 that starts with its byte-order mark. `text` has room for 3 bytes for each 2.
 * Returns the bytes that were read, which are fewer than `size` if something is wrong there. */
size_t utf8_from_utf16(const void *bytes, size_t size, char *text, size_t *length);

/* The code point of each byte in an encoding such as "windows-1252", or -1 where it has none. */
bool encoding_code_points(const char *name, int points[256]);

#endif

/* Text files as editors save them. */
#ifndef CLEAVE_FORMATS_TEXT_H
#define CLEAVE_FORMATS_TEXT_H

#include "base/array.h"

/* As file_read, but a file that starts with a byte-order mark becomes UTF-8 without one. */
bool text_read(const char *path, ByteArray *contents, Error *error);

#endif

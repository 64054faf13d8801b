/* Base64 decoding, for data that is embedded in XML or glTF. */
#ifndef CLEAVE_FORMATS_BASE64_H
#define CLEAVE_FORMATS_BASE64_H

#include "base/array.h"

/* Appends the bytes that `text` stands for. Spaces and padding are skipped. */
bool base64_decode(const char *text, ByteArray *bytes, Error *error);

#endif

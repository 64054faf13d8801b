/* Decodes Base64 with the standard alphabet. */
#include "formats/base64.h"

#include <string.h>

bool base64_decode(const char *text, ByteArray *bytes, Error *error)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int8_t values[256];
    memset(values, -1, sizeof values);
    for (int8_t i = 0; i < 64; i++) {
        values[(uint8_t)digits[i]] = i;
    }
    uint32_t bits = 0;
    int pending = 0;
    for (; *text; text++) {
        const int8_t value = values[(uint8_t)*text];
        if (value < 0) {
            if (*text != ' ' && *text != '=') {
                return FAIL(error, CLEAVE_ERROR_INPUT, "\"%.20s\" is not Base64", text);
            }
            continue;
        }
        bits = bits << 6 | (uint32_t)value;
        pending += 6;
        if (pending >= 8) {
            pending -= 8;
            if (!ARRAY_PUSH(bytes, (uint8_t)(bits >> pending), error)) {
                return false;
            }
        }
    }
    return true;
}

/* The tokenizer of OBJ, MTL, PLY and STL files. */
#ifndef CLEAVE_FORMATS_MESH_SCAN_H
#define CLEAVE_FORMATS_MESH_SCAN_H

#include "base/array.h"

/* A place in a file, whose last byte is followed by a zero. */
typedef struct Scanner {
    const char *path;
    const char *at, *end;
    size_t line; /* 0 in binary data. */
    Error *error;
} Scanner;

typedef struct Token {
    const char *text;
    int length; /* 0 at the end of a line. */
} Token;

Scanner scan_start(const char *path, const ByteArray *contents, Error *error);
Token scan_word(Scanner *scan);

/* The rest of the line, without the white space or the quotes around it. The caller frees it. */
char *scan_name(Scanner *scan);

/* Moves to the next line, and returns whether there is one. */
bool scan_line(Scanner *scan);

/* Ignores letter case. */
bool word_is(Token word, const char *text);

/* Whether it is a finite number, with a decimal point or comma. If not, `number` is left alone. */
bool word_to_float(Token word, float *number);

/* Exactly `count` finite numbers, or a refusal. */
bool scan_floats(Scanner *scan, float *numbers, int count);

/* Up to `most`, stopping before the first word that is no number. Returns how many. */
int scan_optional_floats(Scanner *scan, float *numbers, int most);

/* These return false, with the place before the message. */
bool scan_refuse(const Scanner *scan, const char *format, ...) PRINTF_LIKE(2);
bool scan_refuse_number(const Scanner *scan, Token word);
bool scan_refuse_index(const Scanner *scan, long long index, size_t count, const char *items);

#endif

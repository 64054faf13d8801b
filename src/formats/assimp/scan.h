/* A tokenizer for the checks that OBJ, PLY and STL files get before Assimp reads them. */
#ifndef CLEAVE_FORMATS_ASSIMP_SCAN_H
#define CLEAVE_FORMATS_ASSIMP_SCAN_H

#include "base/error.h"

/* A place in a file that is being looked through. */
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

Token scan_word(Scanner *scan);
bool word_is(Token word, const char *text);

/* Moves to the next line, and returns whether there is one. */
bool scan_line(Scanner *scan);

/* Refuses a word that does not start as a finite number does. */
bool scan_check_number(const Scanner *scan, Token word);

/* Returns false, with the place before the message. */
bool scan_refuse(const Scanner *scan, const char *format, ...) PRINTF_LIKE(2);
bool scan_refuse_index(const Scanner *scan, long long index, long long vertices);

#endif

/* Assimp hangs on some files that end early, makes do with others, and names no line when it does
 * refuse one. So OBJ, PLY and STL files are looked through first. */
#ifndef CLEAVE_FORMATS_ASSIMP_CHECK_H
#define CLEAVE_FORMATS_ASSIMP_CHECK_H

#include "base/array.h"
#include "base/log.h"

/* Picks the check by the extension. A zero byte must follow the contents. */
bool check_model_file(const char *path, const ByteArray *contents, const Log *log, Error *error);

/* A place in a file that is being looked through. */
typedef struct Scan {
    const char *path;
    const char *at, *end;
    size_t line; /* 0 in binary data. */
    Error *error;
} Scan;

typedef struct Word {
    const char *text;
    int length; /* 0 at the end of a line. */
} Word;

Word scan_word(Scan *scan);
bool word_is(Word word, const char *text);

/* Moves to the next line, and returns whether there is one. */
bool scan_line(Scan *scan);

/* Refuses a word that does not start as a finite number does. */
bool scan_check_number(const Scan *scan, Word word);

/* Returns false, with the place before the message. */
bool scan_refuse(const Scan *scan, const char *format, ...) PRINTF_LIKE(2);
bool scan_refuse_index(const Scan *scan, long long index, long long vertices);

bool check_ply(Scan *scan);

#endif

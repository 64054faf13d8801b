/* Comparing the names in scenes. Only ASCII letters are folded, so no locale changes the result. */
#ifndef CLEAVE_SCENE_NAME_H
#define CLEAVE_SCENE_NAME_H

#include <stdbool.h>
#include <stddef.h>

/* Ignores letter case, and takes '.', '-' or ' ' for '_'. */
bool name_equals(const char *a, const char *b);

/* Likewise, where `part` is `length` characters of a longer text. */
bool name_equals_part(const char *name, const char *part, size_t length);

/* Finds the known name that is nearest to a wrong one: set `wrong`, offer each, take the advice. */
typedef struct Spelling {
    const char *wrong;
    const char *nearest;
    size_t distance;
    char advice[128];
} Spelling;

void spelling_offer(Spelling *spelling, const char *known);

/* `; did you mean "name"?`, or "" when nothing offered was near. */
const char *spelling_advice(Spelling *spelling);

#endif

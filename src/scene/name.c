/* Loose comparison of names, and the nearest known spelling of a wrong one. */
#include "scene/name.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { MAX_COMPARED_LENGTH = 64 };

static int fold_case(char c)
{
    if (c == '.' || c == ' ' || c == '-') {
        return '_';
    }
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool name_equals(const char *a, const char *b)
{
    for (; *a && fold_case(*a) == fold_case(*b); a++) {
        b++;
    }
    return !*a && !*b;
}

bool name_equals_part(const char *name, const char *part, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!name[i] || fold_case(name[i]) != fold_case(part[i])) {
            return false;
        }
    }
    return !name[length];
}

/* Levenshtein's distance, one row at a time. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t columns = strnlen(b, MAX_COMPARED_LENGTH);
    size_t row[MAX_COMPARED_LENGTH + 1];
    for (size_t j = 0; j <= MAX_COMPARED_LENGTH; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < MAX_COMPARED_LENGTH && a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= columns; j++) {
            const size_t replaced = diagonal + (fold_case(a[i]) != fold_case(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[columns];
}

void spelling_offer(Spelling *spelling, const char *known)
{
    const size_t distance = edit_distance(spelling->wrong, known);
    const size_t longer =
        MAX(strnlen(spelling->wrong, MAX_COMPARED_LENGTH), strnlen(known, MAX_COMPARED_LENGTH));
    const bool is_near = distance * 5 <= longer * 3;
    if (is_near && (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = known;
        spelling->distance = distance;
    }
}

const char *spelling_advice(Spelling *spelling)
{
    if (!spelling->nearest) {
        return "";
    }
    snprintf(spelling->advice, sizeof spelling->advice, "; did you mean \"%.100s\"?",
             spelling->nearest);
    return spelling->advice;
}

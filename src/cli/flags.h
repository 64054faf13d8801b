/* The one list of flags, from which both parsing and --help work. */
#ifndef CLEAVE_CLI_FLAGS_H
#define CLEAVE_CLI_FLAGS_H

#include "cli/options.h"
#include "cli/values.h"

#include <stdio.h>

typedef struct Flag {
    const char *name; /* Without dashes. NULL makes the entry a heading in the help. */
    const char *placeholder;
    const ValueKind *kind;
    size_t offset;     /* Of its value in Options. */
    unsigned commands; /* Those that take it. */
    const char *help;  /* NULL hides it. */
} Flag;

/* NULL when there is none. */
const Flag *flag_find(const char *name, size_t length);

/* The flag that a misspelt name most likely meant, or NULL. */
const Flag *flag_nearest(const char *name, size_t length);

void print_help(FILE *stream);

#endif

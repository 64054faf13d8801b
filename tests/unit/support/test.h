/* What every unit test includes: cmocka, and helpers for errors and scratch files. */
#ifndef CLEAVE_TESTS_TEST_H
#define CLEAVE_TESTS_TEST_H

#include "base/error.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Declares a cmocka test that has no state. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Fails with the error's own message. */
#define assert_ok(call, error)                           \
    do {                                                 \
        if (!(call)) {                                   \
            fail_msg("%s: %s", #call, (error)->message); \
        }                                                \
    } while (0)

#define assert_near(actual, expected, tolerance) \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line);

void assert_contains(const char *text, const char *part);

/* The path of `name` in a folder that is removed at exit. Valid for the next seven calls. */
const char *scratch_path(const char *name);

/* Writes a scratch file and returns its path. */
const char *scratch_file(const char *name, const char *text);

typedef struct FileList {
    char paths[64][512];
    size_t count;
} FileList;

/* The folder's entries, in no order. Valid until the next call. */
const FileList *list_folder(const char *path);

/* A seeded stream of numbers in [0, 1). */
float random_next(uint64_t *seed);

#endif

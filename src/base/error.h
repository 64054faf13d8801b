/* Errors travel up in the caller's struct; a function that can fail returns false or NULL. */
#ifndef CLEAVE_BASE_ERROR_H
#define CLEAVE_BASE_ERROR_H

#include <cleave/common.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef cleave_error Error;

/* Fills `error`, which may be NULL. */
void error_set(Error *error, cleave_status status, const char *format, ...) PRINTF_LIKE(3);

/* Puts text, such as "file:line: ", before the message that `error` already holds. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* For `return FAIL(...)`. A macro, so that the compiler and analysers see the false. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_MEMORY(error) FAIL(error, CLEAVE_ERROR_MEMORY, "out of memory")

#endif

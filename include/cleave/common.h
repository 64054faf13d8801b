/* Conventions that the whole API follows.
 *
 * Errors: a function that can fail returns false or NULL and fills the caller's cleave_error,
 * which may be NULL. The library never prints, exits or aborts. Other pointers may be NULL only
 * where that is said, and in every function that destroys something.
 *
 * Growth: handles are opaque. A struct that crosses the API starts with `size`; set it to the
 * struct's sizeof and leave the rest zero for the defaults. Later releases only append fields,
 * and values of enums, so expect some that you do not know. */
#ifndef CLEAVE_COMMON_H
#define CLEAVE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define CLEAVE_API __attribute__((visibility("default")))
#elif !defined(CLEAVE_API) /* The build of the DLL defines it. */
#define CLEAVE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cleave_status {
    CLEAVE_OK = 0,
    CLEAVE_ERROR_ARGUMENT = 1,    /* The caller passed something that the function forbids. */
    CLEAVE_ERROR_INPUT = 2,       /* A scene, picture or checkpoint is wrong. */
    CLEAVE_ERROR_FILE = 3,        /* A file cannot be read or written. */
    CLEAVE_ERROR_MEMORY = 4,      /* The host or the device is out of memory. */
    CLEAVE_ERROR_DEVICE = 5,      /* A device is absent, or its driver failed. */
    CLEAVE_ERROR_UNSUPPORTED = 6, /* The input is valid, but Cleave cannot render it. */
    CLEAVE_ERROR_CANCELLED = 7
} cleave_status;

/* Written only on failure. Its layout never changes. */
typedef struct cleave_error {
    cleave_status status;
    char message[2044]; /* UTF-8; for bad input, "file:line: cause". */
} cleave_error;

typedef enum cleave_log_level {
    CLEAVE_LOG_WARNING = 0, /* The picture may not be what the user meant. */
    CLEAVE_LOG_STATUS = 1,  /* What a slow step is doing, such as building a kernel. */
    CLEAVE_LOG_DETAIL = 2   /* Long text for bug reports, such as a compiler's log. */
} cleave_log_level;

/* Receives the library's messages, one at a time, from any of its threads. */
typedef void (*cleave_log_function)(void *user, cleave_log_level level, const char *message);

/* The library's version, as "major.minor.patch". */
CLEAVE_API const char *cleave_version(void);

#ifdef __cplusplus
}
#endif

#endif

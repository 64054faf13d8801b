/* The kernel's source, which the build embeds in the library. */
#ifndef CLEAVE_DEVICE_OPENCL_SOURCE_H
#define CLEAVE_DEVICE_OPENCL_SOURCE_H

#include "base/array.h"

typedef struct SourceFile {
    const char *path; /* As an #include names it. NULL ends a list. */
    const char *text;
} SourceFile;

extern const SourceFile kernel_files[];

/* Appends the file at `path` to `text`, with what it includes pasted in and a zero byte at the
 * end. Drivers get one text, since their own caches have missed changes in included files. */
bool source_expand(const SourceFile *files, const char *path, ByteArray *text, Error *error);

#endif

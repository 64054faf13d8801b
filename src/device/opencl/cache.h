/* Built programs on disk. The cache only saves time, so nothing here reports an error: an entry
 * that is damaged or unreadable is a miss, and one that cannot be written is left out. */
#ifndef CLEAVE_DEVICE_OPENCL_CACHE_H
#define CLEAVE_DEVICE_OPENCL_CACHE_H

#include "base/process.h"
#include "device/opencl/discovery.h"

typedef struct ProgramKey {
    uint64_t words[2];
} ProgramKey;

/* A hash of everything that a binary depends on. */
ProgramKey program_key(const Hardware *hardware, const char *source, const char *options);

/* Fills `binary`, which must be empty, or leaves it so. */
bool cache_read(ProgramKey key, ByteArray *binary);

/* Also removes the entries that have not been read for two months. */
void cache_write(ProgramKey key, const ByteArray *binary);

/* Whether this release has yet built anything for the device, and the note that it has. */
bool cache_has_programs(const Hardware *hardware);
void cache_note_programs(const Hardware *hardware);

/* As process_try_lock, on a file of that name in the cache's folder. */
bool cache_try_lock(ProcessLock *lock, const char *name);

#endif

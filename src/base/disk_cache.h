/* The folder that holds what is slow to make and safe to lose: built programs and texture tiles. */
#ifndef CLEAVE_BASE_DISK_CACHE_H
#define CLEAVE_BASE_DISK_CACHE_H

#include "base/filesystem.h"

/* These fail if the user has no such folder. A `folder` that is not NULL takes its place. */
bool disk_cache_path(const char *name, char path[PATH_BYTES]);
bool disk_cache_entry(const char *folder, const uint64_t key[2], const char *suffix,
                      char path[PATH_BYTES]);

/* Makes the folders that lead to `path`, as far as it can. */
void disk_cache_make_folders(char *path);

void disk_cache_mark_used(const char *path);

/* Removes the entries with this suffix that have been neither written nor marked for so long, and
 * then the least lately used until the rest fit `max_bytes`. Those of the last hour always stay,
 * since a render would only make them again. */
void disk_cache_prune(const char *folder, const char *suffix, int days, uint64_t max_bytes);

#endif

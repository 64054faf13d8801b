/* --stats and --profile. These print their own errors. */
#ifndef CLEAVE_CLI_STATS_H
#define CLEAVE_CLI_STATS_H

#include <cleave/cleave.h>

/* The seconds that the program itself measures. */
typedef struct CommandTimes {
    double load, write, total;
} CommandTimes;

bool stats_check_path(const char *path);
bool stats_write(const char *path, const cleave_stats *stats, const CommandTimes *times);

void print_profile(cleave_session *session);

#endif

/* Timing and sleeping. */
#ifndef CLEAVE_BASE_CLOCK_H
#define CLEAVE_BASE_CLOCK_H

/* Seconds on a clock that never goes back, from an arbitrary start. */
double clock_seconds(void);

void clock_sleep(double seconds);

#endif

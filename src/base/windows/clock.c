/* Timing and sleeping on Windows. */
#include "base/clock.h"

#include "base/windows/win32.h"

#include <math.h>
#include <stdint.h>

double clock_seconds(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

/* Sleep() rounds up to a tick of 16 ms, which is longer than a GPU's batch. */
void clock_sleep(double seconds)
{
    enum { HIGH_RESOLUTION = 2 }; /* Since Windows 10, version 1803. */
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    const LARGE_INTEGER from_now = {.QuadPart = -(int64_t)(seconds * 1e7)};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE)) {
        WaitForSingleObject(timer, INFINITE);
    } else {
        Sleep((DWORD)ceil(seconds * 1000));
    }
    if (timer) {
        CloseHandle(timer);
    }
}

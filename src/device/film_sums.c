/* Saturating addition of a device's film to the host's. */
#include "device/device.h"

void film_sums_add(int64_t *sums, const int64_t *added, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const int64_t sum = (int64_t)((uint64_t)sums[i] + (uint64_t)added[i]);
        const bool wrapped = ((sums[i] ^ sum) & (added[i] ^ sum)) < 0;
        sums[i] = wrapped ? (added[i] < 0 ? INT64_MIN : INT64_MAX) : sum;
    }
}

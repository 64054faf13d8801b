/* Stands between the library and the real driver, to make calls fail and to count what is held. */
#ifndef CLEAVE_TESTS_OPENCL_FAULTY_H
#define CLEAVE_TESTS_OPENCL_FAULTY_H

#include "device/opencl/api.h"

typedef struct Faults {
    /* The call that follows `successes` more fails, once, with `code`, unless that is CL_SUCCESS.
     * Only calls whose names contain `among` count, or all with NULL. */
    cl_int code;
    int64_t successes;
    const char *among;
    /* Like a GPU that other programs have filled: while more than this is allocated, buffers are
     * still made but using them fails. 0 is no limit. */
    uint64_t free_bytes;
} Faults;

typedef struct Holdings {
    int64_t objects;
    uint64_t bytes, peak_bytes, largest_buffer; /* The last two since the faults were set. */
    const char *failed_call;                    /* NULL while the fault has not struck. */
} Holdings;

void faults_set(Faults wanted);
Holdings driver_holdings(void);

#endif

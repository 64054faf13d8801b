/* Starts threads. The rest of machine.h is each system's own. */
#include "base/machine.h"

enum { STACK_BYTES = 8 << 20 };

int thread_start(pthread_t *thread, void *(*function)(void *), void *argument)
{
    pthread_attr_t attributes;
    int problem = pthread_attr_init(&attributes);
    if (!problem) {
        pthread_attr_setstacksize(&attributes, STACK_BYTES);
        problem = pthread_create(thread, &attributes, function, argument);
        pthread_attr_destroy(&attributes);
    }
    return problem;
}

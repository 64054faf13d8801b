#ifndef CLEAVE_TESTS_FUZZ_H
#define CLEAVE_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* libFuzzer's entry. It aborts on a fault that the sanitizers would not see. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif

#ifndef SEAM_TESTS_FUZZ_H
#define SEAM_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* Aborts if the parser breaks a promise on this input. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif

/* A size as users type it: 16777216, 2^24, 2^24+1 or 10x2^24. */
#ifndef SEAM_CORE_SIZE_H
#define SEAM_CORE_SIZE_H

#include <stdbool.h>

bool size_parse(const char *text, double *size);

#endif

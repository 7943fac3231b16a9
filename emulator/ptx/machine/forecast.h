/* Tells seam's worker, if this process is one, when a long launch will end. A grid that is merely
 * too large to emulate in time is then skipped, and not taken for a hang. */
#ifndef SEAM_PTX_FORECAST_H
#define SEAM_PTX_FORECAST_H

#include <stdint.h>

typedef struct forecast {
    int64_t began, told; /* on the monotonic clock */
    uint64_t blocks, finished;
} forecast;

forecast forecast_begin(uint64_t blocks);

/* Only a finished block moves the forecast, so one that hangs cannot put it off. */
void forecast_count_block(forecast *running);

void forecast_end(const forecast *running);

#endif

/* How `seam emulate` and the programs that it runs talk to each other. */
#ifndef SEAM_PTX_LOG_H
#define SEAM_PTX_LOG_H

#include <stdbool.h>

/* Comma-separated name=value: the options of <seam/ptx.h>, and `schedule`. */
#define OPTIONS_VARIABLE "SEAM_PTX_OPTIONS"

/* A file to which each process appends entries: a letter, text, and a zero byte. */
#define LOG_VARIABLE "SEAM_PTX_LOG"

enum {
    LOG_STARTED = 'S',
    LOG_NOTE = 'N',
    LOG_FINDING = 'F',
    LOG_UNSUPPORTED = 'U',
    LOG_REFUSED = 'R', /* a launch, of which only cudaGetLastError could tell the program */
    LOG_HEEDED = 'H'   /* the program has asked */
};

static inline bool schedule_defers_work(unsigned number) { return number % 2 == 1; }

#endif

/* What a worker is doing, kept in memory that its supervisor can still read after a crash. */
#ifndef SEAM_WORKER_NOTE_H
#define SEAM_WORKER_NOTE_H

#include <stdbool.h>
#include <stdint.h>

enum { SLOT_NOTE_SIZE = 32, TENSOR_LABEL_SIZE = 64 };

typedef enum access_kind { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE, ACCESS_UNKNOWN } access_kind;

/* The first access of a call to the unmapped pages around a tensor. */
typedef struct stray_access {
    access_kind kind;
    int64_t distance; /* in elements: from 0 up past the end, from -1 down before the start */
    char tensor[TENSOR_LABEL_SIZE];
} stray_access;

typedef struct worker_note {
    char slot[SLOT_NOTE_SIZE];
    stray_access stray;
    volatile int64_t expected_end; /* of a long emulated launch, on the monotonic clock; or 0 */
    int pid; /* of the process that runs the calls: the supervisor's child may be a relay */
} worker_note;

/* This process's own. It is private until it is pointed at shared memory. */
extern worker_note *own_note;

/* "read past the end of input values, at end + 3", or NULL if there was none. */
char *stray_access_describe(const stray_access *stray);

#endif

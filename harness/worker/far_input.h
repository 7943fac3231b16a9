/* A small input whose strides reach past 2^31 elements. It lies in a mapping that is only reserved,
 * so it costs a few pages, and an offset that wraps in 32 bits reads zeros. */
#ifndef SEAM_WORKER_FAR_INPUT_H
#define SEAM_WORKER_FAR_INPUT_H

#include "harness/worker/guard.h"

typedef struct far_input {
    char *mapping;
    size_t mapped;
    char *origin; /* element 0, on the host */
    void *memory; /* the plug-in's allocation, if it has device memory */
    void *data;   /* for the DLTensor */
} far_input;

bool placement_is_far(const tensor_desc *desc, const placement *place);

/* A device that can neither work on host memory nor hold the whole span skips the case. */
bool far_input_send(far_input *far, const device *on, const tensor *elements,
                    const placement *place, verdict *outcome);

/* Fails the verdict if an element on the host has changed. */
bool far_input_check(const far_input *far, const tensor *elements, const placement *place,
                     const char *name, verdict *outcome);

void far_input_clear(far_input *far, const device *on);

#endif

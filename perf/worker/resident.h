/* The tensors of one benchmark, which stay at the same addresses on the device from its first call
 * to its last. */
#ifndef SEAM_PERF_WORKER_RESIDENT_H
#define SEAM_PERF_WORKER_RESIDENT_H

#include "perf/worker/offer.h"
#include "perf/worker/slab.h"

typedef struct resident_tensors {
    const device *device;
    const offer *offer;
    slab inputs[MAX_INPUTS], outputs[MAX_OUTPUTS], scratch; /* an output in place has none */
    double upload_seconds, download_seconds;
} resident_tensors;

/* Allocates them, points the offer's call at them, and fills them: the outputs with garbage. */
bool resident_place(resident_tensors *made, const device *on, offer *offered, const tensor *inputs,
                    verdict *outcome);
void resident_clear(resident_tensors *tensors);

/* Lays out dense elements with the input's strides, over what it held. */
bool resident_write_input(const resident_tensors *tensors, int index, const tensor *elements,
                          verdict *outcome);
bool resident_write_inputs(const resident_tensors *tensors, const tensor *inputs, verdict *outcome);

/* Fails if an input that is not to be written over differs from these. */
bool resident_inputs_are_intact(const resident_tensors *tensors, const tensor *inputs,
                                verdict *outcome);

bool resident_spoil_outputs(const resident_tensors *tensors, verdict *outcome);

/* The outputs on the host. */
typedef struct fetched_outputs {
    launched result;
    slab landings[MAX_OUTPUTS];
} fetched_outputs;

bool resident_fetch_outputs(resident_tensors *tensors, fetched_outputs *into, verdict *outcome);
void fetched_outputs_clear(fetched_outputs *fetched);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fetched_outputs, fetched_outputs_clear)

#endif

/* One guarded call of a plug-in: place the tensors, run, bring them back, check the guards. */
#ifndef SEAM_WORKER_LAUNCH_H
#define SEAM_WORKER_LAUNCH_H

#include "harness/ops/request.h"
#include "harness/worker/far_input.h"

/* Everything about a call that must not change its result. */
typedef struct staging {
    placement inputs[MAX_INPUTS];
    int64_t out_offsets[MAX_OUTPUTS];
    guard_style guard;
    uint32_t launch; /* picks the variant, modulo how many the plug-in has */
    uint64_t seed;
    bool keeps_scratch; /* as the last call left it */
} staging;

/* Dense inputs, garbage guards and the default variant. */
staging staging_plain(const request *call);

/* Describes the call with its strides, variant and seed. Each input's `byte_offset` leads from the
 * start of its span to element 0. */
void staging_bind(const staging *how, const request *call, const device *on, bound_call *bound);

/* A device and the buffers that its calls use. */
struct launcher {
    device device;
    buffer inputs[MAX_INPUTS], outputs[MAX_OUTPUTS], scratch;
    far_input far_inputs[MAX_INPUTS];
    char *why_not_offered[MAX_OPERATIONS];
};

/* Dense views that last until the next launch. */
struct launched {
    tensor outputs[MAX_OUTPUTS];
    const char *before[MAX_OUTPUTS]; /* what each output held when the call began */
};

/* Whether the plug-in has claimed the operation, or needs no claim. `outcome` may be NULL. */
bool launch_is_offered(const launcher *on, const operation *op, verdict *outcome);

/* Asks the plug-in, without touching any memory. `outcome` may be NULL. */
bool launch_is_supported(const launcher *on, const request *call, const staging *how,
                         verdict *outcome);

/* For a supported call. The outputs start out different from `expected`, which may be NULL. */
bool launch(launcher *on, const request *asked, const tensor *inputs, const staging *how,
            const tensor *expected, launched *result, verdict *outcome);

/* Frees the buffers; the device stays open. */
void launcher_release(launcher *on);

#endif

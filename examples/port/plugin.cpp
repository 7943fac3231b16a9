/* Offers scan.cu to seam. */
#include "scan.h"

#include <seam/fold.h>
#include <seam/kit/cuda.h>

static bool supports(void *state, const seam_call *call) {
    if (strcmp(call->op, "scan") != 0) return false;
    const seam_fold fold = seam_fold_of(call);
    const DLTensor *in = &call->inputs[0], *out = &call->outputs[0];
    if (fold.combine != SEAM_SUM || fold.exclusive || fold.has_init) {
        return seam_cuda_decline(state, "inclusive sums only");
    }
    if (seam_type_of(in) != SEAM_I32 || seam_type_of(out) != SEAM_I32) {
        return seam_cuda_decline(state, "i32 only");
    }
    return (in->ndim == 1 && seam_is_dense(in)) || seam_cuda_decline(state, "dense vectors only");
}

static size_t scratch_size(void *, const seam_call *call) {
    return scan_scratch_bytes(call->inputs[0].shape[0]);
}

static cudaError_t launch(seam_cuda *cuda, const seam_call *call) {
    return inclusive_sum(static_cast<const int *>(seam_data(&call->inputs[0])),
                         static_cast<int *>(seam_data(&call->outputs[0])), call->inputs[0].shape[0],
                         seam_data(&call->scratch), cuda->stream);
}

const seam_plugin *seam_plugin_entry(void) {
    seam_plugin *plugin = seam_cuda_plugin("port" SEAM_CUDA_SUFFIX, supports, launch);
    plugin->scratch_size = scratch_size;
    return plugin;
}

/* For a plug-in that `seam nvcc` built, which runs on the PTX emulator. Its source is the same as
 * for a GPU, so the kit finds out at run time. Part of <seam/kit/cuda.h>. */
#ifndef SEAM_KIT_CUDA_PTX_H
#define SEAM_KIT_CUDA_PTX_H

#include <seam/plugin.h>

#ifndef SEAM_PTX_API
#define SEAM_PTX_API __attribute__((weak, visibility("default")))
#endif
#include <seam/ptx.h>

#include <stdio.h>

static inline bool seam_cuda_is_ptx(void) {
    void (*const linked)(void) = seam_ptx_keep_reports;
    return linked != NULL;
}

/* With "-ptx" at its end, so that no emulated result is taken for a GPU's. */
static inline const char *seam_cuda_ptx_name(const char *name) {
    static char marked[128];
    snprintf(marked, sizeof marked, "%.120s-ptx", name);
    return marked;
}

static inline void seam_cuda_ptx_declare(const DLTensor *tensor, seam_ptx_role role,
                                         const char *what, int32_t number) {
    if (!tensor->data) return;
    const int64_t width = (tensor->dtype.bits * tensor->dtype.lanes + 7) / 8;
    int64_t lowest = 0, highest = 0, is_filled = 1;
    for (int32_t axis = 0; axis < tensor->ndim; axis++) {
        const int64_t reach = (tensor->shape[axis] - 1) * tensor->strides[axis];
        *(reach < 0 ? &lowest : &highest) += reach;
        is_filled &= tensor->shape[axis] > 0;
    }
    char name[32];
    snprintf(name, sizeof name, "%s %d", what, (int)number);
    char *start = (char *)tensor->data + tensor->byte_offset + is_filled * lowest * width;
    seam_ptx_declare_tensor(start, (size_t)(is_filled * (highest - lowest + 1) * width), role,
                            number < 0 ? what : name);
}

/* Picks the call's schedule, and holds its kernels to its tensors until seam_ptx_end_tensors. */
static inline void seam_cuda_ptx_begin(const seam_call *call) {
    seam_ptx_use_schedule(call->variant, call->seed);
    for (int32_t i = 0; i < call->input_count; i++)
        seam_cuda_ptx_declare(&call->inputs[i], SEAM_PTX_INPUT, "input", i);
    for (int32_t i = 0; i < call->output_count; i++)
        seam_cuda_ptx_declare(&call->outputs[i], SEAM_PTX_OUTPUT, "output", i);
    seam_cuda_ptx_declare(&call->scratch, SEAM_PTX_SCRATCH, "the scratch memory", -1);
}

#endif

/* Each operation says why it declines a call (NULL if it does not), and runs it. */
#ifndef ADAPTER_CLBLAST_ROUTINES_H
#define ADAPTER_CLBLAST_ROUTINES_H

#include <seam/kit/opencl.h>
#include <seam/tensor.h>

#include <clblast_c.h>

const char *decline_sum(const seam_call *call);
const char *decline_arg_reduce(const seam_call *call);
const char *decline_transpose(const seam_call *call);
const char *decline_matmul(const seam_call *call);

CLBlastStatusCode run_sum(seam_cl *cl, const seam_call *call);
CLBlastStatusCode run_arg_reduce(seam_cl *cl, const seam_call *call);
CLBlastStatusCode run_transpose(seam_cl *cl, const seam_call *call);
CLBlastStatusCode run_matmul(seam_cl *cl, const seam_call *call);

static inline bool is_single(const DLTensor *tensor) { return seam_type_of(tensor) == SEAM_F32; }

static inline const char *unless_single_or_double(const DLTensor *tensor) {
    if (is_single(tensor) || seam_type_of(tensor) == SEAM_F64) return NULL;
    return "the adapter calls this routine for f32 and f64";
}

static inline size_t element_offset(const DLTensor *tensor) {
    return tensor->byte_offset / seam_type_size(seam_type_of(tensor));
}

#endif

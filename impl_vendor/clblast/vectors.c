/* xSUM, ixMAX and ixMIN. */
#include "routines.h"

#include <seam/fold.h>

typedef struct vector {
    size_t length, offset, increment;
} vector;

static vector vector_of(const seam_call *call) {
    const DLTensor *values = &call->inputs[0];
    const int64_t axis = seam_int(call, "axis");
    const int64_t length = values->shape[axis];
    return (vector){length, element_offset(values), length > 1 ? values->strides[axis] : 1};
}

static const char *unless_vector(const seam_call *call) {
    const DLTensor *values = &call->inputs[0];
    const int axis = (int)seam_int(call, "axis");
    if (seam_line_count(values, axis) != 1) return "the library takes one vector at a time";
    if (values->shape[axis] == 0) return "the library's sizes are positive";
    if (values->shape[axis] == 1 || values->strides[axis] > 0) return NULL;
    return "the library's increments are positive";
}

const char *decline_sum(const seam_call *call) {
    const seam_fold fold = seam_fold_of(call);
    const seam_type type = seam_type_of(&call->inputs[0]);
    if (fold.combine != SEAM_SUM || fold.has_init) return "the library has only a plain sum";
    if (type != SEAM_F32 && type != SEAM_F64 && !seam_is_complex(type)) {
        return "the adapter calls this routine for f32, f64, c64 and c128";
    }
    if (seam_type_of(&call->outputs[0]) != type) return "the library sums in the input's type";
    if (fold.nan != SEAM_NAN_PROPAGATE && fold.nan != SEAM_NAN_NONE) {
        return "the library has no such rule for NaN";
    }
    return unless_vector(call);
}

CLBlastStatusCode run_sum(seam_cl *cl, const seam_call *call) {
    static __typeof__(CLBlastSsum) *const sums[] = {[SEAM_F32] = CLBlastSsum,
                                                    [SEAM_F64] = CLBlastDsum,
                                                    [SEAM_C64] = CLBlastScsum,
                                                    [SEAM_C128] = CLBlastDzsum};
    const DLTensor *values = &call->inputs[0], *sum = &call->outputs[0];
    const vector x = vector_of(call);
    return sums[seam_type_of(values)](x.length, sum->data, element_offset(sum), values->data,
                                      x.offset, x.increment, &cl->queue, NULL);
}

const char *decline_arg_reduce(const seam_call *call) {
    if (!seam_is(call, "ties", "any")) return "the library may choose any of the ties";
    if (!seam_is(call, "nan", "none")) return "the library has no rule for NaN";
    const char *reason = unless_single_or_double(&call->inputs[0]);
    return reason != NULL ? reason : unless_vector(call);
}

/* The library gives a 32-bit index alone, which is widened where it lies and then looked up. */
CLBlastStatusCode run_arg_reduce(seam_cl *cl, const seam_call *call) {
    const DLTensor *values = &call->inputs[0], *best = &call->outputs[0], *at = &call->outputs[1];
    const vector x = vector_of(call);
    __typeof__(CLBlastiSmin) *find = is_single(values) ? CLBlastiSmin : CLBlastiDmin;
    if (seam_is(call, "combine", "max")) find = is_single(values) ? CLBlastiSmax : CLBlastiDmax;

    cl_uint found = 0;
    cl_int error = find(x.length, at->data, at->byte_offset / sizeof found, values->data, x.offset,
                        x.increment, &cl->queue, NULL);
    if (error != CL_SUCCESS) return error;
    error = clEnqueueReadBuffer(cl->queue, at->data, CL_TRUE, at->byte_offset, sizeof found, &found,
                                0, NULL, NULL);
    if (error != CL_SUCCESS) return error;
    const int64_t index = found;
    error = clEnqueueWriteBuffer(cl->queue, at->data, CL_TRUE, at->byte_offset, sizeof index,
                                 &index, 0, NULL, NULL);
    if (error != CL_SUCCESS || found >= x.length) return error;
    const size_t bytes = seam_type_size(seam_type_of(values));
    return clEnqueueCopyBuffer(cl->queue, values->data, best->data,
                               (x.offset + found * x.increment) * bytes, best->byte_offset, bytes,
                               0, NULL, NULL);
}

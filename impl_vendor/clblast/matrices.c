/* xOMATCOPY, xGEMM and xGEMMSTRIDEDBATCHED. */
#include "routines.h"

/* The last two axes as a row-major matrix or its transpose, and those before as a batch. */
typedef struct matrix {
    const char *problem; /* why the library cannot take it, or NULL */
    CLBlastTranspose transpose;
    size_t rows, columns, leading;
    size_t batch_count, batch_stride;
} matrix;

/* The leading dimension, if `inner` is contiguous and its lines do not overlap; otherwise 0. */
static int64_t leading_dimension(const DLTensor *tensor, int outer, int inner) {
    const int64_t length = tensor->shape[inner];
    if (length > 1 && tensor->strides[inner] != 1) return 0;
    if (tensor->shape[outer] == 1) return length;
    return tensor->strides[outer] >= length ? tensor->strides[outer] : 0;
}

static matrix matrix_of(const DLTensor *tensor) {
    const int down = tensor->ndim - 2, across = tensor->ndim - 1;
    matrix view = {.transpose = CLBlastTransposeNo,
                   .rows = tensor->shape[down],
                   .columns = tensor->shape[across],
                   .leading = leading_dimension(tensor, down, across),
                   .batch_count = 1};
    if (view.leading == 0) {
        view.transpose = CLBlastTransposeYes;
        view.leading = leading_dimension(tensor, across, down);
    }
    if (view.leading == 0) view.problem = "the library needs contiguous rows or columns";
    for (int axis = down - 1; axis >= 0; axis--) {
        const int64_t stride = tensor->strides[axis];
        if (tensor->shape[axis] == 1) continue;
        if (view.batch_count == 1) view.batch_stride = stride;
        if (stride < 0 || (size_t)stride != view.batch_stride * view.batch_count) {
            view.problem = "the library steps forward through a batch by one stride";
        }
        view.batch_count *= tensor->shape[axis];
    }
    if (seam_element_count(tensor) == 0) view.problem = "the library's sizes are positive";
    return view;
}

static const char *unless_matrix(const DLTensor *tensor) {
    const char *reason = unless_single_or_double(tensor);
    return reason != NULL ? reason : matrix_of(tensor).problem;
}

const char *decline_transpose(const seam_call *call) {
    const DLTensor *values = &call->inputs[0];
    return values->ndim == 2 ? unless_matrix(values) : "the library takes one matrix at a time";
}

/* The transpose of a transposed view is a plain copy of what is stored. */
CLBlastStatusCode run_transpose(seam_cl *cl, const seam_call *call) {
    const DLTensor *from = &call->inputs[0], *to = &call->outputs[0];
    const matrix a = matrix_of(from);
    const bool turns = a.transpose == CLBlastTransposeNo;
#define OMATCOPY(routine)                                                                          \
    routine(CLBlastLayoutRowMajor, turns ? CLBlastTransposeYes : CLBlastTransposeNo,               \
            turns ? a.rows : a.columns, turns ? a.columns : a.rows, 1, from->data,                 \
            element_offset(from), a.leading, to->data, element_offset(to), a.rows, &cl->queue,     \
            NULL)
    return is_single(from) ? OMATCOPY(CLBlastSomatcopy) : OMATCOPY(CLBlastDomatcopy);
#undef OMATCOPY
}

const char *decline_matmul(const seam_call *call) {
    const char *reason = unless_matrix(&call->inputs[0]);
    return reason != NULL ? reason : unless_matrix(&call->inputs[1]);
}

CLBlastStatusCode run_matmul(seam_cl *cl, const seam_call *call) {
    const DLTensor *left = &call->inputs[0], *right = &call->inputs[1], *out = &call->outputs[0];
    const matrix a = matrix_of(left), b = matrix_of(right);
    const size_t m = a.rows, n = b.columns, k = a.columns;
#define GEMM(routine)                                                                              \
    routine(CLBlastLayoutRowMajor, a.transpose, b.transpose, m, n, k, 1, left->data,               \
            element_offset(left), a.leading, right->data, element_offset(right), b.leading, 0,     \
            out->data, element_offset(out), n, &cl->queue, NULL)
#define BATCHED(routine)                                                                           \
    routine(CLBlastLayoutRowMajor, a.transpose, b.transpose, m, n, k, 1, left->data,               \
            element_offset(left), a.leading, a.batch_stride, right->data, element_offset(right),   \
            b.leading, b.batch_stride, 0, out->data, element_offset(out), n, m *n, a.batch_count,  \
            &cl->queue, NULL)
    if (out->ndim == 2) return is_single(out) ? GEMM(CLBlastSgemm) : GEMM(CLBlastDgemm);
    return is_single(out) ? BATCHED(CLBlastSgemmStridedBatched)
                          : BATCHED(CLBlastDgemmStridedBatched);
#undef GEMM
#undef BATCHED
}

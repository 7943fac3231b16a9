/* matmul: c[i, j] is the sum over k of a[i, k] * b[k, j], for each batch, and 0 where K is 0. With
 * precision=tf32, a kernel may first cut each operand to 11 significant bits. */
#include "reference/matrix.h"

seam_status reference_matmul(const seam_call *call) {
    for (int64_t batch = 0; batch < matrix_count(&call->outputs[0]); batch++) {
        const matrix a = matrix_of(&call->inputs[0], batch), b = matrix_of(&call->inputs[1], batch);
        const matrix c = matrix_of(&call->outputs[0], batch);
        for (int64_t i = 0; i < c.column.length; i++) {
            const line out = matrix_row(c, i);
            for (int64_t j = 0; j < out.length; j++)
                line_set(out, j, line_dot(matrix_row(a, i), matrix_column(b, j)));
        }
    }
    return SEAM_OK;
}

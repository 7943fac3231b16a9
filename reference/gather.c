/* gather: along `axis`, out[j] = values[indices[j]], bit for bit. With form=take every line has the
 * same indices, and with form=along each has its own. */
#include "reference/reference.h"

seam_status reference_gather(const seam_call *call) {
    const int axis = (int)seam_int(call, "axis");
    for (int64_t l = 0; l < seam_line_count(&call->outputs[0], axis); l++) {
        const line values = line_of(&call->inputs[0], axis, l);
        const line indices = indices_of_line(call, axis, l);
        const line out = line_of(&call->outputs[0], axis, l);
        for (int64_t j = 0; j < out.length; j++) line_move(out, j, values, index_at(indices, j));
    }
    return SEAM_OK;
}

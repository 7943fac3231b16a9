/* select: the values whose flag is not 0, in order and bit for bit, and how many they are. */
#include "reference/reference.h"

seam_status reference_select(const seam_call *call) {
    const line values = row_of(&call->inputs[0], 0), flags = row_of(&call->inputs[1], 0);
    const line kept = row_of(&call->outputs[0], 0);
    int64_t count = 0;
    for (int64_t i = 0; i < values.length; i++) {
        if (line_get(flags, i).integer != 0) line_move(kept, count++, values, i);
    }
    line_set_integer(row_of(&call->outputs[1], 0), 0, (uint64_t)count);
    return SEAM_OK;
}

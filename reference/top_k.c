/* top_k: the first k elements of each line along `axis` once it is sorted, best first and with ties
 * in input order, and where each was. With sorted=0 or ties=any, other answers are right too. */
#include "reference/reference.h"

#include <stdlib.h>

ordering top_k_ordering(bool takes_greatest) {
    return (ordering){.descending = takes_greatest, .nans_tie = true, .zeros_tie = true};
}

seam_status reference_top_k(const seam_call *call) {
    if (seam_element_count(&call->outputs[0]) == 0) return SEAM_OK;
    const int axis = (int)seam_int(call, "axis");
    const ordering order = top_k_ordering(seam_is(call, "combine", "max"));
    const size_t length = (size_t)call->inputs[0].shape[axis];
    ranked *entries = malloc((length + length / 2) * sizeof *entries);
    if (entries == NULL) return SEAM_OUT_OF_MEMORY;
    for (int64_t l = 0; l < seam_line_count(&call->inputs[0], axis); l++) {
        const line in = line_of(&call->inputs[0], axis, l);
        for (int64_t i = 0; i < in.length; i++)
            entries[i] = (ranked){sort_rank(&order, in.type, line_at(in, i)), {(uint64_t)i}};
        sort_ranked(entries, in.length);

        const line values = line_of(&call->outputs[0], axis, l);
        const line indices = line_of(&call->outputs[1], axis, l);
        for (int64_t i = 0; i < values.length; i++) {
            line_move(values, i, in, (int64_t)entries[i].bits[0]);
            line_set_integer(indices, i, entries[i].bits[0]);
        }
    }
    free(entries);
    return SEAM_OK;
}

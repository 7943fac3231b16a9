/* scatter: the values, with updates[j] combined into the cell at indices[j] along `axis`. Of
 * several updates that `set` one cell, the last wins here, but any of them may. */
#include "reference/fold.h"

#include <stdlib.h>

static void set_cells(line out, line values, line indices, line updates) {
    line_copy(out, values);
    for (int64_t j = 0; j < updates.length; j++) line_move(out, index_at(indices, j), updates, j);
}

/* Each cell is rounded once, when it is stored. */
static void combine_cells(seam_combine combine, number *cells, line out, line values, line indices,
                          line updates) {
    for (int64_t i = 0; i < out.length; i++) cells[i] = line_get(values, i);
    for (int64_t j = 0; j < updates.length; j++) {
        number *cell = &cells[index_at(indices, j)];
        *cell = fold_combine(combine, out.type, *cell, line_get(updates, j));
    }
    for (int64_t i = 0; i < out.length; i++) line_set(out, i, cells[i]);
}

seam_status reference_scatter(const seam_call *call) {
    if (seam_element_count(&call->outputs[0]) == 0) return SEAM_OK;
    const int axis = (int)seam_int(call, "axis");
    const bool sets = seam_is(call, "combine", "set");
    const seam_combine combine = seam_is(call, "combine", "sum")   ? SEAM_SUM
                                 : seam_is(call, "combine", "min") ? SEAM_MIN
                                                                   : SEAM_MAX;
    number *cells = malloc((size_t)call->outputs[0].shape[axis] * sizeof *cells);
    if (cells == NULL) return SEAM_OUT_OF_MEMORY;
    for (int64_t l = 0; l < seam_line_count(&call->outputs[0], axis); l++) {
        const line values = line_of(&call->inputs[0], axis, l);
        const line indices = indices_of_line(call, axis, l);
        const line updates = line_of(&call->inputs[2], axis, l);
        const line out = line_of(&call->outputs[0], axis, l);
        if (sets) {
            set_cells(out, values, indices, updates);
        } else {
            combine_cells(combine, cells, out, values, indices, updates);
        }
    }
    free(cells);
    return SEAM_OK;
}

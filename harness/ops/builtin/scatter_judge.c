#include "harness/ops/builtin/fold_rounding.h"
#include "harness/ops/builtin/scatter.h"
#include "reference/reference.h"

static void accept_any_winner(line indices, line updates, line observed, line expected) {
    for (int64_t j = 0; j < updates.length; j++) {
        const int64_t cell = index_at(indices, j);
        if (memcmp(line_at(observed, cell), line_at(updates, j), seam_type_size(updates.type)) == 0)
            line_move(expected, cell, observed, cell);
    }
}

/* `links` has room for a number per cell and per update, which chain the updates of each cell. */
static void accept_any_order(line values, line indices, line updates, line observed, line expected,
                             int64_t *links) {
    int64_t *first = links, *next = links + values.length;
    for (int64_t cell = 0; cell < values.length; cell++) first[cell] = -1;
    for (int64_t j = 0; j < updates.length; j++) {
        next[j] = first[index_at(indices, j)];
        first[index_at(indices, j)] = j;
    }
    bounder bound = {.fold = {SEAM_SUM, SEAM_NAN_NONE},
                     .digits = type_digits(seam_accumulator(values.type))};
    for (int64_t cell = 0; cell < values.length; cell++) {
        if (real_at(observed, cell) == real_at(expected, cell)) continue;
        bounder_start(&bound);
        bounder_take(&bound, line_get(values, cell));
        for (int64_t j = first[cell]; j >= 0; j = next[j])
            bounder_take(&bound, line_get(updates, j));
        bounder_settle(&bound, observed, expected, cell);
    }
}

void scatter_accept(const experiment *data, const tensor *observed, const tensor *expected) {
    const tensor *values = &data->inputs[SCATTER_VALUES], *updates = &data->inputs[SCATTER_UPDATES];
    const bool sets = request_is(&data->request, "combine", "set");
    const bool rounds =
        request_is(&data->request, "combine", "sum") && !seam_is_integer(values->desc.type);
    if ((!sets && !rounds) || desc_count(&updates->desc) == 0) return;
    const int axis = request_axis(&data->request);
    g_autofree int64_t *links =
        g_new(int64_t, rounds ? values->desc.shape[axis] + updates->desc.shape[axis] : 1);
    for (int64_t l = 0; l < tensor_line_count(values, axis); l++) {
        const line indices = scatter_indices(data->inputs, axis, l);
        const line got = tensor_line(observed, axis, l), wanted = tensor_line(expected, axis, l);
        if (sets) {
            accept_any_winner(indices, tensor_line(updates, axis, l), got, wanted);
        } else {
            accept_any_order(tensor_line(values, axis, l), indices, tensor_line(updates, axis, l),
                             got, wanted, links);
        }
    }
}

#include "strided.h"
#include "vectors.h"

extern const char transpose_source[];

enum { LAST = SEAM_MAX_RANK - 1, GPU_TILE_ITEMS = 4 };

/* The same elements in the same order, on as few axes as possible, which come last. */
static strided merge_axes(strided tensor) {
    strided out = tensor;
    for (int axis = 0; axis <= LAST; axis++) out.shape[axis] = 1;
    int to = LAST;
    for (int axis = LAST; axis >= 0; axis--) {
        if (tensor.shape[axis] == 1) continue;
        if (out.shape[to] > 1 && tensor.strides[axis] != out.strides[to] * out.shape[to]) to--;
        if (out.shape[to] == 1) out.strides[to] = tensor.strides[axis];
        out.shape[to] *= tensor.shape[axis];
    }
    return out;
}

/* Of the axes but the last, the one along which memory runs. */
static int closest_axis(strided tensor) {
    int closest = LAST - 1;
    for (int axis = 0; axis < LAST - 1; axis++) {
        if (tensor.shape[axis] > 1 &&
            llabs(tensor.strides[axis]) < llabs(tensor.strides[closest])) {
            closest = axis;
        }
    }
    return closest;
}

void run_transpose(task *t, const seam_call *call) {
    const DLTensor *values = &call->inputs[0];
    const i64 count = seam_element_count(values), no_params = 0;
    if (count == 0) return;
    const int first = (int)seam_int(call, "first"), second = (int)seam_int(call, "second");
    strided from = merge_axes(swap_axes(strided_of(values), first, second));
    strided to = make_dense(broadcast(strided_of(&call->outputs[0]), from));

    /* Lines follow the output's memory, and neighbouring lines the input's. */
    const int closest = closest_axis(from);
    from = swap_axes(from, closest, LAST - 1);
    to = swap_axes(to, closest, LAST - 1);

    use_program(t, transpose_source, count, &no_params, sizeof no_params);
    t->input = strided_lines(from, LAST);
    t->output = strided_lines(to, LAST);
    const format element = t->input.view.format;
    if (t->specialized && element.size <= 4) t->word_bytes = 4;
    const grid_request request = strided_request(from, LAST);
    if (!request.across) {
        t->grid = make_grid(&t->tuning, request);
        launch(t, "copy_lines", 0);
    } else if (t->tuning.for_cpu) {
        plan_turning(t, request);
        launch(t, t->pack > 1 ? "transpose_packs" : "copy_lines", 0);
    } else {
        t->tuning.items = least(t->tuning.items, GPU_TILE_ITEMS);
        t->grid = make_grid(&t->tuning, request);
        const i64 tile_bytes = TILE_PITCH(t->grid) * element.parts * t->word_bytes;
        launch(t, "transpose_tiles", t->grid.lanes * ((i64)sizeof(i64) + tile_bytes));
    }
}

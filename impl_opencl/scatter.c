#include "kernels/params/indexed.h"
#include "strided.h"
#include "task.h"

extern const char scatter_source[];

/* Starts on the program, and gives the size of a claim. */
static i64 choose_claims(task *t, const seam_call *call, scatter_params *params) {
    const format element = format_of(&call->inputs[0]);
    const i64 work = seam_element_count(&call->inputs[0]) + seam_element_count(&call->inputs[2]);
    use_program(t, scatter_source, work, params, sizeof *params);
    const bool sums = seam_is(call, "combine", "sum");
    define(t, "SUMS", "%d", sums);
    if (!sums) {
        params->any_wins = seam_is(call, "combine", "set");
        params->order =
            (ordering){.descending = seam_is(call, "combine", "max"), .zeros_tie = true};
        PIN(t, *params, any_wins);
        pin_order(t, params->order);
        return sizeof(uint32_t);
    }
    if (element.infinity != 0) {
        use_reals(t, element);
        if (element.size == 8 && !t->backend->has_wide_atomics) {
            decline(t, "the device has no 64-bit atomics");
        }
    }
    return greatest(element.size, 4);
}

/* Scratch memory for a claim on each element of `like`, with none made yet. */
static strided reserve_claims(task *t, strided like, i64 claim_bytes) {
    const operand line = reserve_lines(t, (format){claim_bytes, 1, 0, 0}, 1, count_of(like));
    clear_elements(t, line, count_of(like));
    like.buffer = line.buffer;
    like.byte_offset = line.view.byte_offset;
    like.dtype = seam_type_info(claim_bytes == 8 ? SEAM_U64 : SEAM_U32)->dtype;
    return make_dense(like);
}

/* Sets the task up for a pass over the elements of `like`. */
static void pass_over(task *t, strided like, strided claims, strided updates) {
    const int inner = inner_axis(like);
    t->grid = make_grid(&t->tuning, strided_request(make_dense(like), inner));
    t->side_output = strided_lines(broadcast(claims, like), inner);
    t->side_input = strided_lines(broadcast(updates, like), inner);
}

/* Lets the kernel find where each element of `like` lies on `axis`. */
static void number_positions(scatter_params *params, strided like, int axis) {
    like.dtype = seam_type_info(SEAM_U8)->dtype;
    for (int other = 0; other < SEAM_MAX_RANK; other++) like.strides[other] = other == axis;
    const view positions = strided_lines(like, inner_axis(like)).view;
    params->positions = positions.lines;
    params->position_step = positions.step;
}

void run_scatter(task *t, const seam_call *call) {
    const int axis = (int)seam_int(call, "axis");
    const strided values = strided_of(&call->inputs[0]), updates = strided_of(&call->inputs[2]);
    const strided indices = indices_of(call, axis);
    scatter_params params = {.update_stride =
                                 updates.strides[axis] * format_of(&call->inputs[2]).parts};
    const i64 claim_bytes = choose_claims(t, call, &params);
    if (updates.shape[axis] > UINT32_MAX && !seam_is(call, "combine", "sum")) {
        decline(t, "a winner is chosen among at most 2^32 - 1 updates");
    }
    if (count_of(values) == 0) return;

    /* Where any update may win, the indices alone decide, so one claim serves a whole slice. */
    const strided claimants = params.any_wins ? indices : updates;
    strided cells = claimants;
    cells.shape[axis] = values.shape[axis];
    const strided claims = reserve_claims(t, cells, claim_bytes);
    params.cell_stride = claims.strides[axis];

    if (count_of(claimants) > 0) {
        pass_over(t, claimants, first_slice(claims, axis), first_slice(updates, axis));
        t->input = strided_lines(broadcast(indices, claimants), inner_axis(claimants));
        number_positions(&params, claimants, axis);
        launch(t, "post_claims", 0);
    }
    pass_over(t, values, claims, first_slice(updates, axis));
    t->input = strided_lines(values, inner_axis(values));
    t->output = strided_lines(strided_of(&call->outputs[0]), inner_axis(values));
    launch(t, "settle_claims", 0);
}

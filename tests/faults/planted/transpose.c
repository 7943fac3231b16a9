/* Faults of `transpose`. A line is a row of the output. */
#include "fault.h"

enum { SQUARE = 32 }; /* the side of the tile that goes through shared memory */

/* The axis that changes places with the last one, or -1 if the last one stays. */
static int partner_of_last(const struct job *job) {
    const int first = (int)seam_int(job->call, "first"),
              second = (int)seam_int(job->call, "second");
    return first == job->axis ? second : second == job->axis ? first : -1;
}

/* A dense n x 1 x 1 passes the test for a transposed matrix, and is copied as one of 1 x 1. */
static bool unit_extents_look_transposed(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (in->ndim != 3 || in->shape[1] != 1 || in->shape[2] != 1 || !seam_is_dense(in)) return false;
    job->out.length = smaller(job->out.length, 1);
    return job->line_index > 0;
}

/* Packed column-major matrices are copied as they lie, whichever axes were to be swapped. */
static bool fast_path_from_source_alone(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (in->ndim == 3 && in->strides[1] == 1 && in->strides[2] == in->shape[1] &&
        in->strides[0] == in->shape[1] * in->shape[2]) {
        read_rows_as_dense(job);
    }
    return false;
}

/* There are loops for the ragged right edge and the ragged bottom edge, but none for the corner. */
static bool corner_square_unwritten(struct job *job) {
    const DLTensor *out = job->call->outputs;
    const int partner = partner_of_last(job);
    if (partner < 0 || out->shape[partner] < SQUARE || job->out.length < SQUARE) return false;
    if (position_on(job, out, partner) >= out->shape[partner] / SQUARE * SQUARE) {
        job->out.length -= job->out.length % SQUARE;
    }
    return false;
}

/* The squares down the input's rows are the grid's y. */
static bool squares_past_grid_limit(struct job *job) {
    return fail_if(job->out.length > (int64_t)SQUARE * GRID_LIMIT && partner_of_last(job) >= 0,
                   job);
}

/* The matrices of a batch are the grid's z, which is clamped, and no loop covers the rest. */
static bool batches_past_grid_limit(struct job *job) {
    const int64_t rows = job->call->outputs->shape[job->axis - 1];
    return job->line_index / rows >= GRID_LIMIT && partner_of_last(job) == job->axis - 1;
}

/* The square holds floats, and the conversion sets the quiet bit of an f16 NaN. */
static void f16_nans_quieted(const struct job *job) {
    if (job->out.type != SEAM_F16 || partner_of_last(job) < 0) return;
    for (int64_t i = 0; i < job->out.length; i++) {
        if (isnan(get(job->out, i).f)) put_bits(job->out, i, get_bits(job->out, i) | 0x200);
    }
}

/* The loop for the tail of a long row knows elements of up to 8 bytes. */
static void c128_tail_loses_imaginary_part(const struct job *job) {
    if (job->out.type != SEAM_C128 || !has_ragged_tile(job, job->out.length)) return;
    for (int64_t i = job->out.length / job->tile * job->tile; i < job->out.length; i++) {
        put(job->out, i, real(get(job->out, i).f));
    }
}

/* The axes in between are found by counting up from `first`, so there are none if it is greater. */
static bool middle_axis_lost_if_reversed(struct job *job) {
    const DLTensor *in = job->call->inputs;
    const int size = in->dtype.bits / 8, first = (int)seam_int(job->call, "first");
    for (int axis = (int)seam_int(job->call, "second") + 1; axis < first; axis++) {
        job->in.at -= position_on(job, job->call->outputs, axis) * in->strides[axis] * size;
    }
    return false;
}

/* Rows that stay whole are copied 16 bytes at a time if their length allows, however they start. */
static bool whole_rows_loaded_misaligned(struct job *job) {
    const int64_t bytes = job->in.length * job->in.step;
    if (is_contiguous(job->in) && bytes % 16 == 0 && partner_of_last(job) < 0) {
        job->in.at -= (uintptr_t)job->in.at % 16;
    }
    return false;
}

const struct fault transpose_faults[] = {
    FAULT(unit_extents_look_transposed, kernel, FROM(2), .source = "ROCm/pytorch PR 1993"),
    FAULT(fast_path_from_source_alone, kernel, FROM(4),
          .source = "ggml-org/ggml issue 1497, PR 1570"),
    FAULT(corner_square_unwritten, kernel, FROM((SQUARE + 1) * (SQUARE + 1))),
    FAULT(squares_past_grid_limit, kernel, FROM(SQUARE *GRID_LIMIT + 1)),
    FAULT(batches_past_grid_limit, kernel, FROM(GRID_LIMIT + 1)),
    FAULT(f16_nans_quieted, after, FROM(1)),
    FAULT(c128_tail_loses_imaginary_part, after, PAST_TILE),
    FAULT(middle_axis_lost_if_reversed, kernel, FROM(2)),
    FAULT(whole_rows_loaded_misaligned, kernel, FROM(2)),
    {0},
};

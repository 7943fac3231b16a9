/* transpose: a dense copy with two axes swapped.
 *
 * The output is cut into boxes that are long both along its own memory and along the input's. A
 * thread transposes a box into its cache, in registers, and writes it out in long runs. */
#include "blocks/stream.h"
#include "blocks/strided.h"
#include "blocks/team.h"
#include "operation.h"

#include <stdlib.h>

enum { AXES = SEAM_MAX_RANK };

/* Axes are the output's, merged, and innermost first. */
typedef struct transposition {
    flat input;
    char *output;
    int64_t output_strides[AXES];
    int input_order[AXES]; /* from the shortest stride of the input to the longest */
    int64_t box[AXES];
    int64_t boxes;
    bool stream;
} transposition;

static const int OUTPUT_ORDER[AXES] = {0, 1, 2, 3};

/* An axis that does not move through memory comes last. */
static uint64_t input_distance(const flat *input, int axis) {
    return input->shape[axis] == 1 ? UINT64_MAX : (uint64_t)llabs(input->strides[axis]) - 1;
}

static void order_input_axes(transposition *job) {
    for (int axis = 0; axis < AXES; axis++) {
        const uint64_t distance = input_distance(&job->input, axis);
        int at = axis;
        for (; at > 0 && input_distance(&job->input, job->input_order[at - 1]) > distance; at--) {
            job->input_order[at] = job->input_order[at - 1];
        }
        job->input_order[at] = axis;
    }
}

static int64_t volume(const int64_t extents[AXES]) {
    return extents[0] * extents[1] * extents[2] * extents[3];
}

/* Grows the box until it has runs of about `length` elements, with the axes in this order. */
static void lengthen_runs(transposition *job, const int order[AXES], int64_t length) {
    for (int i = 0; i < AXES && length > 1; i++) {
        const int axis = order[i];
        job->box[axis] = most(job->box[axis], least(job->input.shape[axis], length));
        length /= job->input.shape[axis];
    }
}

static void choose_box(transposition *job, const tuning *tuned) {
    const int64_t size = job->input.size;
    const int64_t output_run = tuned->tile_bytes / TRANSPOSE_RUNS / size;
    order_input_axes(job);
    lengthen_runs(job, OUTPUT_ORDER, output_run);
    lengthen_runs(job, job->input_order, tuned->block_bytes / 2 / size / output_run);
    /* Where the two orders agree the box is still small. */
    for (int axis = 0; axis < AXES; axis++) {
        const int64_t times = most(1, 2 * tuned->tile_bytes / size / volume(job->box));
        job->box[axis] = least(job->input.shape[axis], job->box[axis] * times);
        job->boxes *= divide_up(job->input.shape[axis], job->box[axis]);
    }
}

/* Rectangles span the output's innermost axis and the input's, or its next if that is the same.
 * If both are short, a longer one makes fewer rectangles. */
static void gather_box(const transposition *job, char *to, const char *from,
                       const int64_t extents[AXES]) {
    const int64_t *strides = job->input.strides;
    const int64_t size = job->input.size;
    const int64_t dense[AXES] = {1, extents[0], extents[0] * extents[1],
                                 extents[0] * extents[1] * extents[2]};
    int rows = job->input_order[job->input_order[0] == 0];
    for (int axis = 1; axis < AXES; axis++) {
        if (extents[rows] < WIDE_PANEL && extents[0] < WIDE_PANEL && extents[axis] > extents[rows])
            rows = axis;
    }
    const int near = rows == 1 ? 2 : 1;
    const int far = rows == 3 ? 2 : 3;
    for (int64_t j = 0; j < extents[far]; j++) {
        for (int64_t i = 0; i < extents[near]; i++) {
            copy_rectangle(to + (i * dense[near] + j * dense[far]) * size, (pitch){dense[rows], 1},
                           from + (i * strides[near] + j * strides[far]) * size,
                           (pitch){strides[rows], strides[0]}, extents[rows], extents[0], size);
        }
    }
}

static void write_box(const transposition *job, char *to, const char *from, int64_t extents[AXES]) {
    const int64_t *strides = job->output_strides;
    const int64_t size = job->input.size;
    for (int axis = 1; axis < AXES && extents[0] == strides[axis]; axis++) {
        extents[0] *= extents[axis];
        extents[axis] = 1;
    }
    for (int64_t k = 0; k < extents[3]; k++) {
        for (int64_t j = 0; j < extents[2]; j++, from += extents[1] * extents[0] * size) {
            write_rectangle(to + (j * strides[2] + k * strides[3]) * size, (pitch){strides[1], 1},
                            from, extents[0], extents[1], extents[0], size, job->stream);
        }
    }
}

/* Whether each run of the box's input is at least as long as one of its output, across that. */
static bool is_plain_matrix(const transposition *job, const int64_t extents[AXES]) {
    const int along = job->input_order[0];
    return along != 0 && job->input.strides[along] == 1 && extents[along] >= extents[0] &&
           extents[along] * extents[0] == volume(extents) &&
           extents[0] < job->output_strides[along];
}

/* Writes such a box while it prefetches the next, whose runs continue this one's. */
static void write_matrix(const transposition *job, char *to, const char *box, const char *from,
                         const int64_t extents[AXES]) {
    const int along = job->input_order[0];
    const int64_t size = job->input.size;
    const int64_t bytes = extents[0] * size;
    for (int64_t row = 0, run = 0, at = 0; row < extents[along]; row++, at += extents[0]) {
        if (at >= extents[along]) at = 0, run++;
        write_out(to + row * job->output_strides[along] * size, box + row * bytes, bytes, true,
                  beyond(from, (run * job->input.strides[0] + extents[along] + at) * size));
    }
}

/* Boxes follow each other along the input's memory. */
static void transpose_share(void *shared, member self) {
    const transposition *job = shared;
    const span mine = share_of(self, job->boxes, 1);
    _Alignas(CACHE_LINE) char buffer[BLOCK_BYTES / 2];
    for (int64_t index = mine.begin; index < mine.end; index++) {
        const char *from = job->input.data;
        char *to = job->output;
        int64_t extents[AXES];
        for (int64_t i = 0, rest = index; i < AXES; i++) {
            const int axis = job->input_order[i];
            const int64_t boxes = divide_up(job->input.shape[axis], job->box[axis]);
            const int64_t first = rest % boxes * job->box[axis];
            rest /= boxes;
            extents[axis] = least(job->box[axis], job->input.shape[axis] - first);
            from += first * job->input.strides[axis] * job->input.size;
            to += first * job->output_strides[axis] * job->input.size;
        }
        gather_box(job, buffer, from, extents);
        if (job->stream && is_plain_matrix(job, extents)) {
            write_matrix(job, to, buffer, from, extents);
        } else {
            write_box(job, to, buffer, extents);
        }
    }
}

static flat swapped_view(const seam_call *call) {
    const int64_t first = seam_int(call, "first");
    const int64_t second = seam_int(call, "second");
    int64_t strides[AXES];
    DLTensor view = call->inputs[0];
    for (int axis = 0; axis < view.ndim; axis++) {
        strides[axis] = view.strides[axis == first ? second : axis == second ? first : axis];
    }
    view.shape = call->outputs[0].shape;
    view.strides = strides;
    return flat_of(&view);
}

static void run(const seam_call *call, const launch *how) {
    transposition job = {.input = swapped_view(call),
                         .output = seam_data(&call->outputs[0]),
                         .output_strides = {1},
                         .box = {1, 1, 1, 1},
                         .boxes = 1};
    const int64_t bytes = job.input.count * job.input.size;
    if (bytes == 0) return;
    for (int axis = 1; axis < AXES; axis++) {
        job.output_strides[axis] = job.output_strides[axis - 1] * job.input.shape[axis - 1];
    }
    job.stream = should_stream(how, bytes);
    choose_box(&job, how->tuning);
    run_team(threads_for(how, bytes), transpose_share, &job);
}

const operation transpose_operation = {.run = run};

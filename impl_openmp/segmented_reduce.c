/* segmented_reduce: combines the elements of each segment along an axis.
 *
 * Short segments of a line are folded a tile at a time with masked vectors, as the runs of
 * reduce_by_key are; any other is folded as reduce would. Threads that share a line take equal
 * parts of its rows and segments together, so neither one huge segment nor many empty ones leave
 * any idle. A segment that crosses from one part into the next is finished with a carry. */
#include "blocks/folding.h"
#include "operation.h"

enum { VALUES, OFFSETS };

typedef struct segmentation {
    folding plan;
    flat offsets;
    int64_t segments;
    int64_t parts;     /* of each panel */
    bool mends_empty;  /* an empty segment differs from plan.start, */
    tile_buffer empty; /* and gives this row */
    tile_buffer carry; /* of the segment that the linked parts so far leave open */
} segmentation;

/* A row, and the segment that it lies in or at the end of. */
typedef struct place {
    int64_t segment;
    int64_t row;
} place;

typedef struct segment_reducer {
    segmentation *job;
    piece panel;
    bool is_first; /* part of its panel */
    place begin, end;
    tile_buffer head; /* the part's share of the first segment that ends in it, */
    tile_buffer tail; /* and of the one that it leaves open */
    tile_buffer total;
    staging stage;
} segment_reducer;

static int64_t offset_at(const flat *offsets, int64_t segment) {
    const char *at = offsets->data + segment * offsets->strides[0] * offsets->size;
    return offsets->size == 4 ? *(const int32_t *)at : *(const int64_t *)at;
}

static int64_t work_before(const flat *offsets, int64_t segment) {
    return offset_at(offsets, segment) - offset_at(offsets, 0) + SEGMENT_COST * segment;
}

static place start_of_part(const segmentation *job, int64_t part) {
    const flat *offsets = &job->offsets;
    const int64_t all = work_before(offsets, job->segments);
    const int64_t work = least(all, divide_up(all, job->parts) * part);
    int64_t low = work == all ? job->segments : 0;
    for (int64_t high = work == 0 ? 0 : job->segments; low < high;) {
        const int64_t middle = high - (high - low) / 2;
        if (work_before(offsets, middle) <= work) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    const int64_t row = offset_at(offsets, low) + work - work_before(offsets, low);
    return (place){low, least(row, offset_at(offsets, least(low + 1, job->segments)))};
}

static void fold_between(segment_reducer *self, int64_t first, int64_t end, tile_buffer *total) {
    piece rows = self->panel;
    rows.end = end;
    if (first < end) fold_rows(&self->job->plan, &rows, first, total, &self->stage);
}

static void write_segment(segment_reducer *self, int64_t segment) {
    const segmentation *job = self->job;
    const bool is_empty = job->mends_empty && offset_at(&job->offsets, segment) ==
                                                  offset_at(&job->offsets, segment + 1);
    store_tile(&job->plan, &self->panel, segment, 1, is_empty ? &job->empty : &self->total,
               &self->stage);
}

/* Writes as many segments from `segment` on as fit in one tile, and returns how many: maybe none.
 */
static int64_t write_short_segments(segment_reducer *self, int64_t segment) {
    const segmentation *job = self->job;
    const folding *plan = &job->plan;
    const int64_t size = plan->codec.value_size;
    const flat offsets = job->offsets;
    const int64_t first = offset_at(&offsets, segment);
    const int64_t limit = least(MAX_LONG_RUNS, self->end.segment - segment);
    uint16_t ends[MAX_LONG_RUNS + 1];
    int64_t count = 0;
    for (; count < limit; count++) {
        const int64_t end = offset_at(&offsets, segment + count + 1) - first;
        if (end > plan->grid.tile_rows) break;
        ends[count] = (uint16_t)end;
    }
    /* Rows past the segments may fill up the one window that a tile must have. */
    const int64_t rows = count == 0 ? 0 : most(RUN_WINDOW, ends[count - 1]);
    if (count == 0 || first + rows > plan->grid.along.extent) return 0;
    ends[count] = ends[count - 1];
    element carry = plan->codec.start;
    const scan_request runs = {
        .to = &self->total,
        .from = load_tile(plan, &self->panel, first, rows, &self->stage),
        .rows = rows,
        .carry = &carry,
        .start = &plan->codec.start,
        .ahead = {{input_row(plan, &self->panel, first + 2 * plan->grid.tile_rows)},
                  {bytes_spanned(&plan->grid, rows, 1, plan->codec.input_size)}}};
    plan->codec.monoid->fold_runs(&runs, ends, count);
    for (int64_t i = 0; job->mends_empty && i < count; i++) {
        if (ends[i] == (i == 0 ? 0 : ends[i - 1]))
            memcpy(self->total.bytes + i * size, &job->empty, size);
    }
    store_tile(plan, &self->panel, segment, count, &self->total, &self->stage);
    return count;
}

static void write_whole_segments(segment_reducer *self, int64_t segment) {
    const segmentation *job = self->job;
    const folding *plan = &job->plan;
    const bool has_runs = plan->grid.width * plan->codec.parts == 1 && plan->codec.monoid->commutes;
    while (segment < self->end.segment) {
        const int64_t written = has_runs ? write_short_segments(self, segment) : 0;
        segment += written;
        if (written > 0) continue;
        copy_row(plan, &self->panel, &self->total, &plan->start);
        fold_between(self, offset_at(&job->offsets, segment), offset_at(&job->offsets, segment + 1),
                     &self->total);
        write_segment(self, segment++);
    }
}

static bool ends_a_segment(const segment_reducer *self) {
    return self->begin.segment < self->end.segment;
}

static void fold_part(void *worker, int64_t index) {
    segment_reducer *self = worker;
    const segmentation *job = self->job;
    self->panel = piece_of(&job->plan.grid, index / job->parts);
    self->is_first = index % job->parts == 0;
    self->begin = start_of_part(job, index % job->parts);
    self->end = start_of_part(job, index % job->parts + 1);
    if (job->parts == 1) {
        write_whole_segments(self, 0);
        return;
    }
    if (ends_a_segment(self)) {
        fill_with_identity(&job->plan, &self->panel, &self->head);
        fold_between(self, self->begin.row, offset_at(&job->offsets, self->begin.segment + 1),
                     &self->head);
        write_whole_segments(self, self->begin.segment + 1);
    }
    fill_with_identity(&job->plan, &self->panel, &self->tail);
    fold_between(self, most(self->begin.row, offset_at(&job->offsets, self->end.segment)),
                 self->end.row, &self->tail);
}

static void trade_carries(void *worker) {
    segment_reducer *self = worker;
    segmentation *job = self->job;
    if (self->is_first) copy_row(&job->plan, &self->panel, &job->carry, &job->plan.start);
    if (ends_a_segment(self)) {
        copy_row(&job->plan, &self->panel, &self->total, &job->carry);
        copy_row(&job->plan, &self->panel, &job->carry, &job->plan.start);
    }
    fold_row(&job->plan, &self->panel, &job->carry, &self->tail);
}

static void write_first_segment(void *worker) {
    segment_reducer *self = worker;
    if (self->job->parts == 1 || !ends_a_segment(self)) return;
    fold_row(&self->job->plan, &self->panel, &self->total, &self->head);
    write_segment(self, self->begin.segment);
}

static void reduce_parts(void *shared, member team) {
    static const relay_steps steps = {fold_part, trade_carries, write_first_segment};
    segment_reducer self;
    self.job = shared;
    relay(team, self.job->plan.grid.pieces * self.job->parts, self.job->parts > 1, &steps, &self);
}

static void run(const seam_call *call, const launch *how) {
    const DLTensor *values = &call->inputs[VALUES];
    const DLTensor *output = &call->outputs[0];
    if (seam_element_count(output) == 0) return;
    seam_fold fold = seam_fold_of(call);
    segmentation job;
    job.offsets = flat_of(&call->inputs[OFFSETS]);
    job.segments = job.offsets.count - 1;
    /* An empty segment has no NaNs to draw on, and gives the identity. */
    job.mends_empty = fold.nan == SEAM_NAN_SKIP_UNLESS_ALL;
    if (job.mends_empty) {
        seam_fold without_nans = fold;
        without_nans.nan = SEAM_NAN_NONE;
        plan_folding(&job.plan, values, output, &without_nans, how);
        job.empty = job.plan.start;
    }
    plan_folding(&job.plan, values, output, &fold, how);
    const int threads = job.plan.threads;
    job.parts =
        shares_evenly(job.plan.grid.pieces, threads) ? 1 : threads * how->tuning->relay_laps;
    run_team(threads, reduce_parts, &job);
}

static const char *objection(const seam_call *call) {
    return accumulator_objection(call, &call->inputs[VALUES], &call->outputs[0]);
}

const operation segmented_reduce_operation = {.run = run, .objection = objection};

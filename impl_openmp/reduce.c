/* reduce: combines the elements along an axis.
 *
 * Whatever the shape, memory is read as several streams at once, which leaves it as the only limit:
 * stretches of one line, lines that lie far apart, or the rows of some columns. Threads that share
 * a line each fold one stretch of it, and their totals are combined in order. */
#include "blocks/folding.h"
#include "operation.h"

typedef struct reduction {
    folding plan;
    tile_buffer total; /* of the linked pieces so far */
} reduction;

typedef struct reducer {
    reduction *job;
    piece part;
    tile_buffer total;
    staging stage;
} reducer;

static void fold_piece(void *worker, int64_t index) {
    reducer *self = worker;
    const folding *plan = &self->job->plan;
    self->part = piece_of(&plan->grid, index);
    if (self->part.begin == 0) {
        copy_row(plan, &self->part, &self->total, &plan->start);
    } else {
        fill_with_identity(plan, &self->part, &self->total);
    }
    fold_rows(plan, &self->part, self->part.begin, &self->total, &self->stage);
}

static void add_earlier_pieces(void *worker) {
    reducer *self = worker;
    reduction *job = self->job;
    if (self->part.begin == 0) {
        copy_row(&job->plan, &self->part, &job->total, &self->total);
    } else {
        fold_row(&job->plan, &self->part, &job->total, &self->total);
        copy_row(&job->plan, &self->part, &self->total, &job->total);
    }
}

static void write_total(void *worker) {
    reducer *self = worker;
    const folding *plan = &self->job->plan;
    if (self->part.end < plan->grid.along.extent) return;
    store_tile(plan, &self->part, 0, 1, &self->total, &self->stage);
}

static void reduce_pieces(void *shared, member team) {
    static const relay_steps steps = {fold_piece, add_earlier_pieces, write_total};
    reducer self;
    self.job = shared;
    relay(team, self.job->plan.grid.pieces, self.job->plan.grid.linked, &steps, &self);
}

static void run(const seam_call *call, const launch *how) {
    seam_fold fold = seam_fold_of(call);
    const int64_t length = call->inputs[0].shape[fold.axis];
    /* An empty axis has no NaNs to draw on, and gives the identity. */
    if (length == 0) fold.nan = SEAM_NAN_NONE;
    reduction job;
    plan_reduction(&job.plan, &call->inputs[0], &call->outputs[0], &fold, how);
    run_team(job.plan.threads, reduce_pieces, &job);
}

static const char *objection(const seam_call *call) {
    return accumulator_objection(call, &call->inputs[0], &call->outputs[0]);
}

const operation reduce_operation = {.run = run, .objection = objection};

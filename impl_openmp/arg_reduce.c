/* arg_reduce: the least or greatest element along an axis, and where it first occurs.
 *
 * Elements become integer keys of which the greatest wins (blocks/codec.h). A long line is reduced
 * tile by tile with no indices at all, and a tile is searched, in the cache, only if it holds a new
 * leader. Columns and short lines are compared side by side. */
#include "blocks/folding.h"
#include "operation.h"

enum { VALUES, INDICES };

/* The greatest key so far of each line in a panel, and its row. */
typedef struct leaders {
    tile_buffer keys;
    int64_t rows[TILE_BYTES / 4];
} leaders;

#define SUFFIX 32
#define KEY int32_t
#include "arg_reduce.inc"

#define SUFFIX 64
#define KEY int64_t
#include "arg_reduce.inc"

typedef struct contest {
    folding plan;
    int64_t *indices;
    leaders best; /* of the linked pieces so far */
} contest;

typedef struct searcher {
    contest *job;
    piece part;
    leaders best;
    staging stage;
} searcher;

static void search_piece(void *worker, int64_t index) {
    searcher *self = worker;
    const folding *plan = &self->job->plan;
    const piece *part = &self->part;
    self->part = piece_of(&plan->grid, index);
    fill_with_identity(plan, part, &self->best.keys);
    for (int64_t line = 0; line < part->width; line++) self->best.rows[line] = part->begin;
    for (int64_t first = part->begin; first < part->end; first += plan->grid.tile_rows) {
        const int64_t rows = least(plan->grid.tile_rows, part->end - first);
        const void *tile = load_tile(plan, part, first, rows, &self->stage);
        (plan->codec.value_size == 4 ? search_32 : search_64)(&self->best, plan->codec.monoid, tile,
                                                              first, rows, part->width);
    }
}

static void copy_leaders(const searcher *self, leaders *to, const leaders *from) {
    copy_row(&self->job->plan, &self->part, &to->keys, &from->keys);
    memcpy(to->rows, from->rows, self->part.width * sizeof *to->rows);
}

static void meet_earlier_pieces(void *worker) {
    searcher *self = worker;
    contest *job = self->job;
    if (self->part.begin == 0) {
        copy_leaders(self, &job->best, &self->best);
        return;
    }
    (job->plan.codec.value_size == 4 ? merge_32 : merge_64)(&job->best, &self->best,
                                                            self->part.width);
    copy_leaders(self, &self->best, &job->best);
}

static void write_winners(void *worker) {
    searcher *self = worker;
    const folding *plan = &self->job->plan;
    if (self->part.end < plan->grid.along.extent) return;
    store_tile(plan, &self->part, 0, 1, &self->best.keys, &self->stage);
    copy_rectangle(self->job->indices + self->part.output_offset, output_pitch(&plan->grid),
                   self->best.rows, (pitch){0, 1}, 1, self->part.width, sizeof(int64_t));
}

static void search_pieces(void *shared, member team) {
    static const relay_steps steps = {search_piece, meet_earlier_pieces, write_winners};
    searcher self;
    self.job = shared;
    relay(team, self.job->plan.grid.pieces, self.job->plan.grid.linked, &steps, &self);
}

static void run(const seam_call *call, const launch *how) {
    seam_fold fold = seam_fold_of(call);
    /* A skipped NaN must lose even to an infinity. */
    if (fold.nan == SEAM_NAN_SKIP) fold.nan = SEAM_NAN_SKIP_UNLESS_ALL;
    contest job;
    job.indices = seam_data(&call->outputs[INDICES]);
    plan_folding(&job.plan, &call->inputs[0], &call->outputs[VALUES], &fold, how);
    share_lines(&job.plan.grid, how, job.plan.threads, job.plan.grid.along.extent);
    run_team(job.plan.threads, search_pieces, &job);
}

const operation arg_reduce_operation = {.run = run};

#include "blocks/sweep.h"

#include "blocks/bits.h"

enum { CHUNK_ROWS = CHUNK_BYTES / 4 };

typedef struct sweeper {
    sweep *job;
    piece part;
    int64_t lead; /* the rows from any of this thread's to the one that it should prefetch */
    int64_t runs;
    int64_t own_runs;     /* that end in the piece */
    tile_buffer open_run; /* the fold of the rows after the last of those */
    tile_buffer carry;
    staging stage;
    uint8_t tails[CHUNK_ROWS / 8];
} sweeper;

void mark_tails(uint8_t *tails, const flat *keys, int64_t first, int64_t count) {
    tile_buffer buffer;
    /* The very last key has no next one to be compared with: it always ends a run. */
    const int64_t compared = least(count, keys->count - 1 - first);
    const int64_t step = keys->dense ? count : TILE_BYTES / keys->size;
    for (int64_t i = 0; i < compared; i += step) {
        const int64_t length = least(step, compared - i);
        mark_changes(tails + i / 8, flat_read(keys, first + i, length + 1, &buffer), length,
                     keys->size);
    }
    if (compared < count) {
        const unsigned earlier = compared % 8 == 0 ? 0 : tails[compared / 8];
        tails[compared / 8] = (uint8_t)(earlier | 1U << compared % 8);
    }
}

/* A linked piece reads its keys, and the first of the next piece, only here. That is before the
 * next piece is linked, so before it can write over its keys. */
static void prepare(void *worker, int64_t index) {
    sweeper *self = worker;
    const folding *plan = &self->job->plan;
    const piece *part = &self->part;
    self->part = piece_of(&plan->grid, index);
    self->runs = self->own_runs = 0;
    copy_row(plan, part, &self->carry, &plan->start);
    if (!plan->grid.linked) return;

    int64_t open_from = part->begin;
    if (self->job->has_keys) {
        const int64_t rows = part->end - part->begin;
        mark_tails(self->tails, &self->job->keys, part->begin, rows);
        self->own_runs = count_marks(self->tails, rows);
        open_from += last_mark(self->tails, rows) + 1;
    }
    fill_with_identity(plan, part, &self->open_run);
    fold_rows(plan, part, open_from, &self->open_run, &self->stage);
}

static void link(void *worker) {
    sweeper *self = worker;
    sweep *job = self->job;
    const piece *part = &self->part;
    if (part->begin > 0) {
        copy_row(&job->plan, part, &self->carry, &job->carry);
        self->runs = job->runs;
    }
    if (part->begin == 0 || self->own_runs > 0) {
        copy_row(&job->plan, part, &job->carry, &job->plan.start);
    }
    fold_row(&job->plan, part, &job->carry, &self->open_run);
    job->runs = self->runs + self->own_runs;
}

static void visit_tile(sweeper *self, int64_t first, int64_t rows, const uint8_t *tails) {
    const sweep *job = self->job;
    const folding *plan = &job->plan;
    const lookahead ahead = {
        {input_row(plan, &self->part, first + self->lead),
         beyond(job->keys.data, (first + self->lead) * job->keys.size)},
        {bytes_spanned(&plan->grid, rows, self->part.width, plan->codec.input_size),
         job->keys.dense ? rows * job->keys.size : 0}};
    sweep_tile tile = {.part = &self->part,
                       .first = first,
                       .runs = self->runs,
                       .scan = {.from = load_tile(plan, &self->part, first, rows, &self->stage),
                                .rows = rows,
                                .columns = self->part.width * plan->codec.parts,
                                .carry = &self->carry,
                                .start = &plan->start,
                                .tails = tails,
                                .ahead = ahead},
                       .stage = &self->stage};
    job->visit(job, &tile);
    if (tails != NULL) self->runs += count_marks(tails, rows);
}

static void finish(void *worker) {
    sweeper *self = worker;
    const sweep *job = self->job;
    const lines *grid = &job->plan.grid;
    for (int64_t first = self->part.begin; first < self->part.end; first += grid->tile_rows) {
        const int64_t rows = least(grid->tile_rows, self->part.end - first);
        if (!job->has_keys) {
            visit_tile(self, first, rows, NULL);
        } else if (!grid->linked) {
            mark_tails(self->tails, &job->keys, first, rows);
            visit_tile(self, first, rows, self->tails);
        } else {
            /* A tile that starts inside a byte of marks also ends inside it. */
            const int64_t bit = first - self->part.begin;
            const uint8_t shifted = self->tails[bit / 8] >> bit % 8;
            visit_tile(self, first, rows, bit % 8 == 0 ? &self->tails[bit / 8] : &shifted);
        }
    }
}

static void sweep_pieces(void *shared, member team) {
    static const relay_steps steps = {prepare, link, finish};
    sweeper self;
    self.job = shared;
    const lines *grid = &self.job->plan.grid;
    self.lead = grid->linked ? team.count * grid->piece_rows : 2 * grid->tile_rows;
    relay(team, grid->pieces, grid->linked, &steps, &self);
}

void plan_sweep(sweep *job, const seam_call *call, const launch *how, const DLTensor *keys,
                const DLTensor *values, const DLTensor *output) {
    job->fold = seam_fold_of(call);
    job->has_keys = keys != NULL;
    job->keys = keys != NULL ? flat_of(keys) : (flat){.size = 0};
    job->call = call;
    plan_folding(&job->plan, values, output, &job->fold, how);
}

void start_sweep(sweep *job, const launch *how, void (*visit)(const sweep *job, sweep_tile *tile)) {
    folding *plan = &job->plan;
    job->visit = visit;
    const int64_t row_bytes = plan->grid.width * plan->codec.input_size + job->keys.size;
    share_lines(&plan->grid, how, plan->threads, least(CHUNK_ROWS, CHUNK_BYTES / row_bytes));
    run_team(plan->threads, sweep_pieces, job);
}

void run_sweep(const seam_call *call, const launch *how, const DLTensor *keys,
               const DLTensor *values, const DLTensor *output,
               void (*visit)(const sweep *job, sweep_tile *tile)) {
    sweep job;
    plan_sweep(&job, call, how, keys, values, output);
    start_sweep(&job, how, visit);
}

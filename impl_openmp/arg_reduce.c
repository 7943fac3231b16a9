/* arg_reduce: the least or greatest element along an axis, and where it first occurs.
 *
 * Elements become integer keys of which the greatest wins (blocks/codec.h). A line is reduced with
 * no indices at all, in a few rounds, and only the round that it was won in is searched. Columns
 * are compared side by side. */
#include "blocks/folding.h"
#include "blocks/lanes.h"
#include "operation.h"

enum { VALUES, INDICES };

/* The greatest key so far of each line in a panel, and its row. */
typedef struct leaders {
    tile_buffer keys;
    int64_t rows[TILE_BYTES / 2];
} leaders;

/* In each, a challenger takes over only if it is greater. */
typedef struct key_kernels {
    /* One row of challengers, all at `row`. */
    void (*challenge)(leaders *best, const void *keys, int64_t row, int64_t width);
    /* A tile of them from row `first` on, for the lines from `line` on. */
    void (*challenge_tile)(leaders *best, int64_t line, const void *tile, int64_t first,
                           int64_t rows, int64_t width);
    void (*merge)(leaders *best, const leaders *later, int64_t width);
    /* Where each line of a tile first has its key; `length` or more if it has not. It reads up to
     * a cache line past the tile. */
    void (*find)(int64_t *rows, const void *keys, const void *tile, int64_t width, int64_t length);
} key_kernels;

/* NOLINTBEGIN(readability-duplicate-include) */
#define SUFFIX 16
#define KEY int16_t
#include "arg_reduce.inc"
#define SUFFIX 32
#define KEY int32_t
#include "arg_reduce.inc"
#define SUFFIX 64
#define KEY int64_t
#include "arg_reduce.inc"
/* NOLINTEND(readability-duplicate-include) */

typedef struct contest {
    folding plan;
    const key_kernels *kernels;
    int64_t *indices;
    leaders best; /* of the linked pieces so far */
} contest;

typedef struct searcher {
    contest *job;
    piece part;
    leaders best;
    staging stage;
} searcher;

static const void *stage_lines(searcher *self, const piece *part, int64_t first, int64_t rows) {
    const folding *plan = &self->job->plan;
    const void *tile = load_lines(plan, part, first, rows, &self->stage);
    return with_slack(plan, tile, rows * part->width, &self->stage);
}

static void search_one_tile(searcher *self) {
    const piece *part = &self->part;
    const int64_t rows = part->end - part->begin;
    const void *tile = stage_lines(self, part, part->begin, rows);
    self->job->plan.codec.monoid->fold_lines(&self->best.keys, tile, part->width, rows, rows);
    self->job->kernels->find(self->best.rows, &self->best.keys, tile, part->width, rows);
    if (part->begin == 0) return;
    for (int64_t line = 0; line < part->width; line++) self->best.rows[line] += part->begin;
}

/* Moves a line's leader on from the start of its round to its own row. */
static void locate_leader(searcher *self, int64_t line, int64_t round) {
    const folding *plan = &self->job->plan;
    const piece alone = lines_from(&plan->grid, self->part, line, 1);
    const char *key = self->best.keys.bytes + line * plan->codec.value_size;
    int64_t *row = &self->best.rows[line];
    for (int64_t rows = 0, found = 0; found >= rows && *row < alone.end;) {
        rows = least(least(round, plan->grid.tile / 4), alone.end - *row);
        self->job->kernels->find(&found, key, stage_lines(self, &alone, *row, rows), 1, rows);
        *row += least(found, rows);
    }
}

static void search_in_rounds(searcher *self) {
    const folding *plan = &self->job->plan;
    const int64_t end = self->part.end;
    const int64_t length = divide_up(end - self->part.begin, ARG_ROUNDS);
    const int64_t round = round_up(length, plan->grid.tile_rows);
    tile_buffer greatest;
    for (piece next = self->part; next.begin < end; next.begin += round) {
        next.end = least(end, next.begin + round);
        fill_with_identity(plan, &next, &greatest);
        fold_rows(plan, &next, next.begin, &greatest, &self->stage);
        self->job->kernels->challenge(&self->best, &greatest, next.begin, next.width);
    }
    for (int64_t line = 0; line < self->part.width; line++) locate_leader(self, line, round);
}

static void search_columns(searcher *self) {
    const folding *plan = &self->job->plan;
    const piece *part = &self->part;
    const int64_t height = most(plan->grid.tile_rows, ARG_BLOCK_ROWS);
    const int64_t width = plan->grid.tile / height;
    for (int64_t first = part->begin; first < part->end; first += height) {
        const int64_t rows = least(height, part->end - first);
        for (int64_t line = 0; line < part->width; line += width) {
            const piece block = lines_from(&plan->grid, *part, line, width);
            const void *tile = load_tile(plan, &block, first, rows, &self->stage);
            self->job->kernels->challenge_tile(&self->best, line, tile, first, rows, block.width);
        }
    }
}

static void search_piece(void *worker, int64_t index) {
    searcher *self = worker;
    const lines *grid = &self->job->plan.grid;
    const piece *part = &self->part;
    self->part = piece_of(grid, index);
    fill_with_identity(&self->job->plan, part, &self->best.keys);
    const bool by_line = grid->lengthwise || part->width < WIDE_PANEL;
    if (by_line && part->end - part->begin <= grid->tile_rows) {
        search_one_tile(self);
        return;
    }
#pragma omp simd
    for (int64_t line = 0; line < part->width; line++) self->best.rows[line] = part->begin;
    (by_line ? search_in_rounds : search_columns)(self);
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
    job->kernels->merge(&job->best, &self->best, self->part.width);
    copy_leaders(self, &self->best, &job->best);
}

static void write_winners(void *worker) {
    searcher *self = worker;
    const folding *plan = &self->job->plan;
    if (self->part.end < plan->grid.along.extent) return;
    store_tile(plan, &self->part, 0, 1, &self->best.keys, &self->stage);
    store_row(&plan->grid, &self->part, self->job->indices, self->best.rows, sizeof(int64_t));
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
    plan_reduction(&job.plan, &call->inputs[0], &call->outputs[VALUES], &fold, how);
    const int64_t size = job.plan.codec.value_size;
    job.kernels = size == 2 ? &kernels_16 : size == 4 ? &kernels_32 : &kernels_64;
    run_team(job.plan.threads, search_pieces, &job);
}

const operation arg_reduce_operation = {.run = run};

#include "blocks/scanning.h"

#include "blocks/bits.h"
#include "blocks/sweep.h"

/* Scans a tile into the output's rows from `first` on. */
static void write_scan(const sweep *job, const piece *part, int64_t first, scan_request *scan,
                       staging *stage) {
    const folding *plan = &job->plan;
    char *output = output_row(plan, part, first);
    /* In place, the lines are in the cache already and there is no read to save. */
    const bool stream = plan->stream && output != scan->from;
    const bool direct = scan->columns == 1 && plan->grid.along.output_stride == 1 &&
                        plan->codec.decode == NULL && plan->codec.narrow == NULL &&
                        (!stream || (uintptr_t)output % CACHE_LINE == 0);
    tile_buffer scanned;
    scan->to = direct ? output : scanned.bytes;
    scan->exclusive = job->fold.exclusive;
    scan->stream = direct && stream;
    plan->codec.monoid->scan(scan);
    if (!direct) store_tile(plan, part, first, scan->rows, &scanned, stage);
}

static void write_scanned_tile(const sweep *job, sweep_tile *tile) {
    write_scan(job, tile->part, tile->first, &tile->scan, tile->stage);
}

/* Whether a tile holds several lines, which follow each other in the output. */
static bool has_short_lines(const folding *plan) {
    const lines *grid = &plan->grid;
    return plan->codec.parts == 1 && grid->pieces > 0 && grid->across.extent > 1 &&
           grid->along.extent > 0 && grid->along.extent <= grid->tile / 2 &&
           grid->along.output_stride == 1 && grid->across.output_stride == grid->along.extent &&
           lies_along_memory(grid);
}

/* Every tile has the same marks: those of one line, again and again. */
static void mark_lines(const sweep *job, uint8_t *tails) {
    const int64_t length = job->plan.grid.along.extent;
    const int64_t count = length * job->plan.grid.width;
    memset(tails, 0, divide_up(count, 8));
    if (job->has_keys) mark_tails(tails, &job->keys, 0, length);
    for (int64_t row = job->has_keys ? 0 : length - 1; row < length; row++) {
        if (job->has_keys && !bit_at(tails, row)) continue;
        for (int64_t at = row; at < count; at += length) tails[at / 8] |= 1U << at % 8;
    }
}

static void scan_short_lines(void *shared, member self) {
    const sweep *job = shared;
    const folding *plan = &job->plan;
    const lines *grid = &plan->grid;
    const span mine = share_of(self, grid->pieces, 1);
    const int64_t size = plan->codec.input_size;
    uint8_t tails[TILE_BYTES / 8];
    staging stage;
    mark_lines(job, tails);
    for (int64_t index = mine.begin; index < mine.end; index++) {
        piece part = piece_of(grid, index);
        element carry = plan->codec.start;
        scan_request scan = {
            .from = load_lines(plan, &part, 0, part.end, &stage),
            .rows = part.width * part.end,
            .columns = 1,
            .carry = &carry,
            .start = &plan->codec.start,
            .tails = tails,
            .ahead = {{beyond(input_row(plan, &part, 0), 2 * grid->panels.input_stride * size)},
                      {bytes_spanned(grid, part.end, part.width, size)}}};
        part.width = 1;
        write_scan(job, &part, 0, &scan, &stage);
    }
}

void run_scan(const seam_call *call, const launch *how, const DLTensor *keys,
              const DLTensor *values) {
    sweep job;
    lines *grid = &job.plan.grid;
    plan_sweep(&job, call, how, keys, values, &call->outputs[0]);
    if (has_short_lines(&job.plan)) {
        cut_panels(grid, grid->tile >> bit_width(grid->along.extent - 1));
        run_team(job.plan.threads, scan_short_lines, &job);
    } else {
        start_sweep(&job, how, write_scanned_tile);
    }
}

/* reduce_by_key: one key and one slice of values for each run of equal keys.
 *
 * Keys become one bit each, and memory is read once (blocks/sweep.h). A tile of long runs is folded
 * run by run with masked vectors. Any other is scanned by key in the cache, and the rows that end a
 * run are packed together by shuffles, with no branch that depends on the keys. 32-bit sums
 * and counts have a single loop of their own (blocks/sum_runs.h). */
#include "blocks/bits.h"
#include "blocks/stream.h"
#include "blocks/sum_runs.h"
#include "blocks/sweep.h"
#include "operation.h"

enum { KEYS, VALUES, COUNT };

/* Writes the keys of the runs that end among `count` keys, after the `runs` that came before.
 * Returns the new number of runs. */
static int64_t write_keys(const seam_call *call, const flat *keys, int64_t first, int64_t count,
                          const uint8_t *tails, int64_t runs, bool stream) {
    tile_buffer gathered;
    tile_buffer packed;
    char *output = seam_data(&call->outputs[KEYS]);
    const int64_t step = TILE_BYTES / keys->size;
    for (int64_t i = 0; i < count; i += step) {
        const int64_t length = least(step, count - i);
        const void *tile = flat_read(keys, first + i, length, &gathered);
        const int64_t kept = pack_marked(&packed, tile, tails + i / 8, length, keys->size);
        write_out(output + runs * keys->size, &packed, kept * keys->size, stream, &packed);
        runs += kept;
    }
    return runs;
}

static void scan_and_pack(const sweep *job, const sweep_tile *tile, scan_request *scan) {
    const folding *plan = &job->plan;
    tile_buffer packed;
    plan->codec.monoid->scan(scan);
    const int64_t row_bytes = tile->part->width * plan->codec.value_size;
    const int64_t runs = pack_marked(&packed, scan->to, scan->tails, scan->rows, row_bytes);
    store_tile(plan, tile->part, tile->runs, runs, &packed, tile->stage);
    if (tile->part->panel == 0) {
        write_keys(job->call, &job->keys, tile->first, scan->rows, scan->tails, tile->runs,
                   plan->stream);
    }
}

SPECIALISED void pick_keys(char *to, const char *keys, int64_t stride, const uint16_t *ends,
                           int64_t runs, int64_t size) {
#pragma GCC unroll 4
    for (int64_t run = 0; run < runs; run++) {
        memcpy(to + run * size, keys + (ends[run] - 1) * stride * size, size);
    }
}

static void fold_each_run(const sweep *job, const sweep_tile *tile, scan_request *scan) {
    const flat *keys = &job->keys;
    uint16_t ends[MAX_LONG_RUNS + 8];
    const int64_t runs = list_marks(ends, scan->tails, scan->rows);
    ends[runs] = (uint16_t)scan->rows;
    job->plan.codec.monoid->fold_runs(scan, ends, runs);
    store_tile(&job->plan, tile->part, tile->runs, runs, scan->to, tile->stage);
    if (tile->part->panel != 0) return;
    char *to = (char *)seam_data(&job->call->outputs[KEYS]) + tile->runs * keys->size;
    const char *from = keys->data + tile->first * keys->strides[0] * keys->size;
    if (keys->size == 4) {
        pick_keys(to, from, keys->strides[0], ends, runs, 4);
    } else {
        pick_keys(to, from, keys->strides[0], ends, runs, 8);
    }
}

static void write_runs(const sweep *job, sweep_tile *tile) {
    const codec *c = &job->plan.codec;
    scan_request *scan = &tile->scan;
    tile_buffer folded;
    scan->to = &folded;
    const int64_t runs = count_marks(scan->tails, scan->rows);
    const bool long_runs =
        runs * LONG_RUN <= scan->rows && scan->columns == 1 && scan->rows >= RUN_WINDOW;
    (long_runs && c->monoid->fold_runs != NULL ? fold_each_run : scan_and_pack)(job, tile, scan);
    if (tile->part->panel == 0 && tile->first + scan->rows == job->keys.count) {
        *(int64_t *)seam_data(&job->call->outputs[COUNT]) = tile->runs + runs;
    }
}

/* With no values there is nothing to sweep, but the keys still have runs. */
static void write_keys_alone(const seam_call *call) {
    enum { STEP = 1024 };
    const flat keys = flat_of(&call->inputs[KEYS]);
    uint8_t tails[STEP / 8];
    int64_t runs = 0;
    for (int64_t first = 0; first < keys.count; first += STEP) {
        const int64_t count = least(STEP, keys.count - first);
        mark_tails(tails, &keys, first, count);
        runs = write_keys(call, &keys, first, count, tails, runs, false);
    }
    *(int64_t *)seam_data(&call->outputs[COUNT]) = runs;
}

static void run(const seam_call *call, const launch *how) {
    if (seam_element_count(&call->inputs[VALUES]) == 0) {
        write_keys_alone(call);
    } else if (!try_sum_runs(call, how)) {
        run_sweep(call, how, &call->inputs[KEYS], &call->inputs[VALUES], &call->outputs[VALUES],
                  write_runs);
    }
}

static const char *objection(const seam_call *call) {
    return accumulator_objection(call, &call->inputs[VALUES], &call->outputs[VALUES]);
}

const operation reduce_by_key_operation = {.run = run, .objection = objection};

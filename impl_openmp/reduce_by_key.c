/* reduce_by_key: one key and one slice of values for each run of equal keys.
 *
 * A tile is scanned by key in the first-level cache, and the rows that end a run are packed
 * together by shuffles. No branch depends on the keys, and memory is read once (blocks/sweep.h). */
#include "blocks/bits.h"
#include "blocks/sweep.h"
#include "operation.h"

enum { KEYS, VALUES, COUNT };

/* Writes the keys of the runs that end among `count` keys, after the `runs` that came before.
 * Returns the new number of runs. */
static int64_t write_keys(const seam_call *call, const flat *keys, int64_t first, int64_t count,
                          const uint8_t *tails, int64_t runs) {
    tile_buffer gathered;
    tile_buffer packed;
    char *output = seam_data(&call->outputs[KEYS]);
    const int64_t step = TILE_BYTES / keys->size;
    for (int64_t i = 0; i < count; i += step) {
        const int64_t length = least(step, count - i);
        const void *tile = flat_read(keys, first + i, length, &gathered);
        const int64_t kept = pack_marked(&packed, tile, tails + i / 8, length, keys->size);
        memcpy(output + runs * keys->size, &packed, kept * keys->size);
        runs += kept;
    }
    if (first + count == keys->count) *(int64_t *)seam_data(&call->outputs[COUNT]) = runs;
    return runs;
}

static void write_runs(const sweep *job, sweep_tile *tile) {
    const folding *plan = &job->plan;
    const uint8_t *tails = tile->scan.tails;
    const int64_t rows = tile->scan.rows;
    tile_buffer scanned;
    tile_buffer packed;
    tile->scan.to = &scanned;
    plan->codec.monoid->scan(&tile->scan);
    const int64_t row_bytes = tile->part->width * plan->codec.value_size;
    const int64_t kept = pack_marked(&packed, &scanned, tails, rows, row_bytes);
    store_tile(plan, tile->part, tile->runs, kept, &packed, tile->stage);
    if (tile->part->panel == 0) {
        write_keys(job->call, &job->keys, tile->first, rows, tails, tile->runs);
    }
}

/* With no values there is nothing to sweep, but the keys still have runs. */
static void write_keys_alone(const seam_call *call) {
    enum { STEP = 1024 };
    const flat keys = flat_of(&call->inputs[KEYS]);
    uint8_t tails[STEP / 8];
    int64_t runs = 0;
    *(int64_t *)seam_data(&call->outputs[COUNT]) = 0;
    for (int64_t first = 0; first < keys.count; first += STEP) {
        const int64_t count = least(STEP, keys.count - first);
        mark_tails(tails, &keys, first, count);
        runs = write_keys(call, &keys, first, count, tails, runs);
    }
}

static void run(const seam_call *call, const launch *how) {
    if (seam_element_count(&call->inputs[VALUES]) == 0) {
        write_keys_alone(call);
    } else {
        run_sweep(call, how, &call->inputs[KEYS], &call->inputs[VALUES], &call->outputs[VALUES],
                  write_runs);
    }
}

static const char *objection(const seam_call *call) {
    return accumulator_objection(call, &call->inputs[VALUES], &call->outputs[VALUES]);
}

const operation reduce_by_key_operation = {.run = run, .objection = objection};

/* sort: a stable radix sort along the last axis.
 *
 * A long row is partitioned by the highest bits in which its keys differ, by all threads together,
 * until each bucket fits in a cache. One thread then sorts a bucket there, low digit first, by just
 * enough bits to tell nearly all of its keys apart; the few that still tie are sorted afterwards.
 * So most passes never reach memory, and long keys cost little more than short ones. */
#include "blocks/strided.h"
#include "blocks/team.h"
#include "blocks/team_sort.h"
#include "operation.h"

typedef struct sorting {
    team_sort sort; /* of one row */
    int64_t rows;
    bool shared; /* all threads work on each row */
    flat inputs[2];
    records output;
    records spare;
} sorting;

/* A dense row is sorted from where it lies; any other is first copied to the output. */
static range start_row(const sorting *job, int64_t row, int thread) {
    const int64_t first = row * job->sort.length;
    range r = {.home = records_from(&job->sort.order, job->output, first),
               .spare = records_from(&job->sort.order, job->spare, thread * job->sort.length),
               .count = job->sort.length};
    const flat *keys = &job->inputs[0];
    const flat *values = &job->inputs[1];
    if (keys->dense && values->dense) {
        r.now = records_from(&job->sort.order, (records){(char *)keys->data, (char *)values->data},
                             first);
        return r;
    }
    flat_copy(keys, first, r.count, r.home.keys);
    if (job->sort.order.value_size != 0) flat_copy(values, first, r.count, r.home.values);
    r.now = r.home;
    return r;
}

static void sort_rows(void *shared, member self) {
    const sorting *job = shared;
    const span mine = share_of(self, job->rows, 1);
    for (int64_t row = mine.begin; row < mine.end; row++) {
        sort_alone(&job->sort.order, start_row(job, row, self.index), job->sort.cached);
    }
}

/* Where each part of the scratch memory starts, after the threads' counts. */
typedef struct scratch_layout {
    int64_t keys;
    int64_t values;
    int64_t end;
} scratch_layout;

static scratch_layout plan_sorting(sorting *job, const seam_call *call, const launch *how) {
    const DLTensor *keys = &call->inputs[0];
    const ordering order = ordering_of(call);
    const int64_t length = keys->shape[keys->ndim - 1];
    job->rows = length == 0 ? 0 : seam_line_count(keys, keys->ndim - 1);
    const int64_t bytes = job->rows * length * (order.key_size + order.value_size);
    int threads = threads_for(how, SORT_COST * bytes);
    job->shared = !shares_evenly(job->rows, threads) && length > SORT_BY_RANK;
    if (!job->shared) threads = (int)most(1, least(threads, job->rows));
    job->sort = team_sort_of(order, length, threads, how);

    const int64_t spare = length * (job->shared ? 1 : least(threads, job->rows));
    scratch_layout at = {.keys = job->shared ? team_sort_scratch_size(&job->sort) : 0};
    at.values = at.keys + round_up(spare * order.key_size, CACHE_LINE);
    at.end = at.values + spare * order.value_size;
    return at;
}

static size_t scratch_size(const seam_call *call, const launch *how) {
    sorting job;
    return plan_sorting(&job, call, how).end;
}

static void run(const seam_call *call, const launch *how) {
    sorting job;
    const scratch_layout at = plan_sorting(&job, call, how);
    if (job.rows == 0) return;
    /* Without values, the keys stand in for them with a size of 0. */
    const int last = call->input_count - 1;
    char *scratch = seam_data(&call->scratch);
    job.inputs[0] = flat_of(&call->inputs[0]);
    job.inputs[1] = flat_of(&call->inputs[last]);
    job.output = (records){seam_data(&call->outputs[0]), seam_data(&call->outputs[last])};
    job.spare = (records){scratch + at.keys, scratch + at.values};
    job.sort.counts = (int64_t *)scratch;
    if (!job.shared) {
        run_team(job.sort.threads, sort_rows, &job);
        return;
    }
    for (int64_t row = 0; row < job.rows; row++) sort_together(&job.sort, start_row(&job, row, 0));
}

const operation sort_operation = {.run = run, .scratch_size = scratch_size};

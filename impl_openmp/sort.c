/* sort: a stable radix sort along the last axis.
 *
 * A long row is partitioned by the highest bits in which its keys differ, by all threads together,
 * until each bucket fits in a cache. One thread then sorts a bucket there, low digit first, by just
 * enough bits to tell nearly all of its keys apart; the few that still tie are sorted afterwards.
 * So most passes never reach memory, and long keys cost little more than short ones. */
#include "blocks/sorter.h"
#include "blocks/strided.h"
#include "blocks/team.h"
#include "operation.h"

typedef struct sorting {
    ordering order;
    int64_t length; /* of a row */
    int64_t rows;
    int64_t cached; /* the most records that are sorted without partitioning */
    int threads;
    bool shared; /* all threads work on each row */
    flat inputs[2];
    records output;
    records spare;
    int64_t *counts; /* a row of buckets for each thread, if shared */
} sorting;

/* One partition by the whole team. */
typedef struct partition {
    const sorting *job;
    range range;
    bit_census census;
    digit by;
    bool sorts_fully; /* the keys differ in no other bits */
    int64_t ends[MAX_BUCKETS];
} partition;

/* Turns each thread's counts into where its keys go: by bucket, then by thread, which is stable. */
static void assign_places(partition *p, member self) {
    int64_t start = 0;
    for (int bucket = 0; bucket < 1 << p->by.bits; bucket++) {
        for (int thread = 0; thread < self.count; thread++) {
            int64_t *count = &p->job->counts[(thread << p->by.bits) + bucket];
            const int64_t size = *count;
            *count = start;
            start += size;
        }
        p->ends[bucket] = start;
    }
}

/* Whether a bucket is more than one thread's share, and is left for the team. */
static bool needs_team(const partition *p, const range *bucket) {
    return !p->sorts_fully &&
           bucket->count > most(p->job->cached, p->job->length / p->job->threads);
}

/* A finished bucket's spare room is free and still in this thread's cache, so it is used again. */
static void sort_buckets(const partition *p, const range *moved) {
    range roomiest = {.count = 0};
#pragma omp for schedule(dynamic) nowait
    for (int index = 0; index < 1 << p->by.bits; index++) {
        range bucket = bucket_of(&p->job->order, moved, p->ends, index);
        if (bucket.count == 0 || needs_team(p, &bucket)) continue;
        if (bucket.count > roomiest.count) roomiest = bucket;
        if (bucket.now.keys == bucket.home.keys) bucket.spare = roomiest.spare;
        if (p->sorts_fully) {
            bring_home(&p->job->order, &bucket);
        } else {
            sort_alone(&p->job->order, bucket, p->job->cached);
        }
    }
}

/* When each bucket holds one key many times, the counts say it all and nothing need be moved. */
static void write_counted_keys(const partition *p, span share) {
    const ordering *order = &p->job->order;
    for (int64_t index = 0, first = share.begin; first < share.end; index++) {
        const int64_t end = least(p->ends[index], share.end);
        if (end <= first) continue;
        fill_keys(order, records_from(order, p->range.home, first).keys, end - first,
                  p->census.all | (uint64_t)index << p->by.shift);
        first = end;
    }
}

static void partition_share(void *shared, member self) {
    partition *p = shared;
    const ordering *order = &p->job->order;
    const span share = share_of(self, p->range.count, 1);
    range mine = part_of(order, &p->range, share.begin, share.end);
    if (mine.count > 0) {
        /* With the next share's first key, to see that the two are in order. */
        const bit_census seen =
            take_census(order, mine.now.keys, mine.count + (share.end < p->range.count));
#pragma omp critical(seam_sort_census)
        p->census = (bit_census){p->census.any | seen.any, p->census.all & seen.all,
                                 p->census.unsorted || seen.unsorted};
    }
    wait_for_team(self);

    const digit by = highest(differing_bits(p->census), partition_bits(p->range.count));
    if (by.bits == 0) {
        bring_home(order, &mine);
        return;
    }
    int64_t *counts = p->job->counts + (self.index << by.bits);
    count_digits(order, mine.now.keys, mine.count, by, counts);
    wait_for_team(self);
    if (self.index == 0) {
        p->by = by;
        p->sorts_fully = by.bits == differing_bits(p->census).bits;
        assign_places(p, self);
    }
    wait_for_team(self);
    if (p->sorts_fully && order->invertible) {
        write_counted_keys(p, share);
        return;
    }
    range moved = p->range;
    moved.now = destination(&moved);
    scatter_records(order, moved.now, mine.now, mine.count, by, counts);
    wait_for_team(self);
    sort_buckets(p, &moved);
}

static void sort_together(const sorting *job, range r) {
    partition p = {.job = job, .range = r, .census = {.all = UINT64_MAX}};
    run_team(job->threads, partition_share, &p);
    if (p.by.bits == 0 || p.sorts_fully) return;
    r.now = destination(&r);
    for (int index = 0; index < 1 << p.by.bits; index++) {
        const range bucket = bucket_of(&job->order, &r, p.ends, index);
        if (needs_team(&p, &bucket)) sort_together(job, bucket);
    }
}

/* A dense row is sorted from where it lies; any other is first copied to the output. */
static range start_row(const sorting *job, int64_t row, int thread) {
    const int64_t first = row * job->length;
    range r = {.home = records_from(&job->order, job->output, first),
               .spare = records_from(&job->order, job->spare, thread * job->length),
               .count = job->length};
    const flat *keys = &job->inputs[0];
    const flat *values = &job->inputs[1];
    if (keys->dense && values->dense) {
        r.now =
            records_from(&job->order, (records){(char *)keys->data, (char *)values->data}, first);
        return r;
    }
    flat_copy(keys, first, r.count, r.home.keys);
    if (job->order.value_size != 0) flat_copy(values, first, r.count, r.home.values);
    r.now = r.home;
    return r;
}

static void sort_rows(void *shared, member self) {
    const sorting *job = shared;
    const span mine = share_of(self, job->rows, 1);
    for (int64_t row = mine.begin; row < mine.end; row++) {
        sort_alone(&job->order, start_row(job, row, self.index), job->cached);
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
    job->order = ordering_of(call);
    const int64_t size = job->order.key_size + job->order.value_size;
    job->length = keys->shape[keys->ndim - 1];
    job->rows = job->length == 0 ? 0 : seam_line_count(keys, keys->ndim - 1);
    job->cached = how->tuning->sort_bytes / size;
    job->threads = threads_for(how, SORT_COST * job->rows * job->length * size);
    job->shared = !shares_evenly(job->rows, job->threads) && job->length > SORT_BY_RANK;
    if (!job->shared) job->threads = (int)most(1, least(job->threads, job->rows));

    const int64_t spare = job->length * (job->shared ? 1 : least(job->threads, job->rows));
    scratch_layout at = {.keys = job->shared ? job->threads * 8 << partition_bits(job->length) : 0};
    at.values = at.keys + round_up(spare * job->order.key_size, CACHE_LINE);
    at.end = at.values + spare * job->order.value_size;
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
    job.counts = (int64_t *)scratch;
    if (!job.shared) {
        run_team(job.threads, sort_rows, &job);
        return;
    }
    for (int64_t row = 0; row < job.rows; row++) sort_together(&job, start_row(&job, row, 0));
}

const operation sort_operation = {.run = run, .scratch_size = scratch_size};

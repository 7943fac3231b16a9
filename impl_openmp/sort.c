/* sort: a stable radix sort along the last axis.
 *
 * A long row is partitioned by the highest bits in which its keys differ, by all threads together,
 * until each bucket fits in a cache. One thread then sorts a bucket there, low digit first, by just
 * enough bits to tell nearly all of its keys apart; the few that still tie are sorted afterwards.
 * So most passes never reach memory, and long keys cost little more than short ones. */
#include "blocks/radix.h"
#include "blocks/strided.h"
#include "blocks/team.h"
#include "operation.h"

/* Some records, which go back and forth between `home` and `spare` and end at home. */
typedef struct range {
    records now; /* either of those, or the input */
    records home;
    records spare;
    int64_t count;
} range;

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

static range part_of(const ordering *order, const range *whole, int64_t first, int64_t end) {
    return (range){records_from(order, whole->now, first), records_from(order, whole->home, first),
                   records_from(order, whole->spare, first), end - first};
}

static records destination(const range *r) {
    return r->now.keys == r->home.keys ? r->spare : r->home;
}

static void bring_home(const ordering *order, range *r) {
    if (r->now.keys == r->home.keys) return;
    memcpy(r->home.keys, r->now.keys, r->count * order->key_size);
    memcpy(r->home.values, r->now.values, r->count * order->value_size);
    r->now = r->home;
}

/* The bits from the lowest to the highest in which any two keys differ; none if all are equal. */
static digit differing_bits(bit_census census) {
    const uint64_t differing = census.any & ~census.all;
    const int shift = differing == 0 ? 0 : __builtin_ctzll(differing);
    return (digit){shift, bit_width(differing) - shift};
}

static digit highest(digit field, int64_t bits) {
    const int taken = (int)least(field.bits, bits);
    return (digit){field.shift + field.bits - taken, taken};
}

/* Fewer buckets for fewer keys, so that counting them up stays the smaller part. */
static int digit_bits(int64_t count) {
    return (int)least(SORT_DIGIT_BITS, most(4, bit_width(count) - 2));
}

static int partition_bits(int64_t count) { return digit_bits(2 * count / SORT_BUCKET); }

/* One stable pass. It leaves in `ends` where each bucket ends. */
static void distribute(const ordering *order, range *r, digit by, int64_t *ends) {
    count_digits(order, r->now.keys, r->count, by, ends);
    int64_t start = 0;
    for (int bucket = 0; bucket < 1 << by.bits; bucket++) {
        const int64_t size = ends[bucket];
        ends[bucket] = start;
        start += size;
    }
    scatter_records(order, destination(r), r->now, r->count, by, ends);
    r->now = destination(r);
}

static range bucket_of(const ordering *order, const range *r, const int64_t *ends, int bucket) {
    return part_of(order, r, bucket == 0 ? 0 : ends[bucket - 1], ends[bucket]);
}

static void sort_alone(const sorting *job, range r);

/* Sorts each stretch whose keys agree from bit `shift` up. */
static void sort_ties(const sorting *job, const range *r, int shift) {
    const ordering *order = &job->order;
    for (int64_t first = 0; first < r->count;) {
        const char *keys = r->now.keys;
        first +=
            find_neighbours(order, keys + first * order->key_size, r->count - first, shift, true);
        const int64_t end =
            first + 1 +
            find_neighbours(order, keys + first * order->key_size, r->count - first, shift, false);
        sort_alone(job, part_of(order, r, first, end));
        first = end;
    }
}

static void sort_in_cache(const sorting *job, range r, digit differing) {
    const int most_bits = digit_bits(r.count);
    int64_t passes = divide_up(bit_width(r.count) + SORT_SPARE_BITS, most_bits);
    /* One more pass is cheaper than looking for ties. */
    if (differing.bits <= (passes + 1) * most_bits) passes = divide_up(differing.bits, most_bits);
    const digit sorted = highest(differing, passes * most_bits);
    int64_t ends[MAX_BUCKETS];
    for (digit rest = sorted; passes > 0; passes--) {
        const digit by = {rest.shift, (int)divide_up(rest.bits, passes)};
        distribute(&job->order, &r, by, ends);
        rest = highest(rest, rest.bits - by.bits);
    }
    bring_home(&job->order, &r);
    if (sorted.bits < differing.bits) sort_ties(job, &r, sorted.shift);
}

static void sort_alone(const sorting *job, range r) {
    const ordering *order = &job->order;
    if (r.count <= SORT_BY_RANK) {
        if (r.count > 1) {
            sort_by_rank(order, destination(&r), r.now, r.count);
            r.now = destination(&r);
        }
        bring_home(order, &r);
        return;
    }
    const digit differing = differing_bits(take_census(order, r.now.keys, r.count));
    if (r.count <= job->cached || differing.bits <= SORT_DIGIT_BITS) {
        sort_in_cache(job, r, differing);
        return;
    }
    const digit by = highest(differing, partition_bits(r.count));
    int64_t ends[MAX_BUCKETS];
    distribute(order, &r, by, ends);
    for (int bucket = 0; bucket < 1 << by.bits; bucket++) {
        sort_alone(job, bucket_of(order, &r, ends, bucket));
    }
}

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
    return p->by.bits > 0 && bucket->count > most(p->job->cached, p->job->length / p->job->threads);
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
            sort_alone(p->job, bucket);
        }
    }
}

static void partition_share(void *shared, member self) {
    partition *p = shared;
    const ordering *order = &p->job->order;
    const span share = share_of(self, p->range.count, 1);
    range mine = part_of(order, &p->range, share.begin, share.end);
    const bit_census census = take_census(order, mine.now.keys, mine.count);
#pragma omp critical(seam_sort_census)
    p->census = (bit_census){p->census.any | census.any, p->census.all & census.all};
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
    range moved = p->range;
    moved.now = destination(&moved);
    scatter_records(order, moved.now, mine.now, mine.count, by, counts);
    wait_for_team(self);
    sort_buckets(p, &moved);
}

static void sort_together(const sorting *job, range r) {
    partition p = {.job = job, .range = r, .census = {0, UINT64_MAX}};
    run_team(job->threads, partition_share, &p);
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
        sort_alone(job, start_row(job, row, self.index));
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

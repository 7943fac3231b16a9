#include "blocks/team_sort.h"

#include "blocks/team.h"

/* One partition by the whole team. */
typedef struct partition {
    const team_sort *job;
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

void sort_together(const team_sort *job, range r) {
    partition p = {.job = job, .range = r, .census = {.all = UINT64_MAX}};
    run_team(job->threads, partition_share, &p);
    if (p.by.bits == 0 || p.sorts_fully) return;
    r.now = destination(&r);
    for (int index = 0; index < 1 << p.by.bits; index++) {
        const range bucket = bucket_of(&job->order, &r, p.ends, index);
        if (needs_team(&p, &bucket)) sort_together(job, bucket);
    }
}

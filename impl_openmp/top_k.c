/* top_k: the k greatest or least elements along an axis, and where they are.
 *
 * Elements become integer keys of which the greatest wins (blocks/codec.h). Those that beat a bar
 * join a list of candidates, in order. When the list has doubled, the bar is raised by bisection
 * until k are left, so most tiles are only compared with it, and no order of the input is slow.
 * Threads that share a line each keep the best k of a stretch. A stable sort then ranks them.
 * For a small k, columns and short lines are ranked side by side, by insertion. */
#include "blocks/folding.h"
#include "blocks/lanes.h"
#include "blocks/team_sort.h"
#include "operation.h"

enum { VALUES, INDICES };

/* Keys, with their rows as values, in the order of the rows. */
typedef struct candidates {
    records list;
    int64_t count;
    int64_t bar;
    bool has_bar;
    const void *ahead; /* a tile of the input to prefetch */
} candidates;

enum { PANEL_LINES = 32 };

/* The best keys so far of each line in a panel, best first: a row for each rank. */
typedef struct standings {
    _Alignas(CACHE_LINE) char keys[TOP_K_LANE_RANKS][PANEL_LINES * sizeof(int64_t)];
    char rows[TOP_K_LANE_RANKS][PANEL_LINES * sizeof(int64_t)]; /* as wide as the keys */
    int64_t k;
} standings;

typedef struct key_kernels {
    void (*admit)(candidates *best, const void *tile, int64_t first, int64_t rows);
    void (*prune)(candidates *best, int64_t k); /* of more than k */
    void (*insert)(standings *best, const void *tile, int64_t first, int64_t rows, int64_t width);
    void (*list_rows)(int64_t (*rows)[TOP_K_LANE_RANKS], const standings *best, int64_t width);
} key_kernels;

/* NOLINTBEGIN(readability-duplicate-include) */
#define SUFFIX 16
#define KEY int16_t
#include "top_k.inc"
#define SUFFIX 32
#define KEY int32_t
#include "top_k.inc"
#define SUFFIX 64
#define KEY int64_t
#include "top_k.inc"
/* NOLINTEND(readability-duplicate-include) */

typedef struct ranking {
    folding plan;
    const key_kernels *kernels;
    team_sort sort;
    int64_t k;
    bool sorted;
    int64_t stretches; /* of a line, which is shared if there are several */
    int64_t stretch;   /* in rows */
    int64_t capacity;  /* of a thread's list */
    int64_t pooled;    /* the most that are sorted */
    char *scratch;
    int64_t *indices;
    piece shared_line;
} ranking;

/* The scratch memory has each thread's list, then room to sort: a spare list for each thread, or
 * else the pooled candidates of a shared line, a spare for those, and the sort's counts. */
static int64_t list_bytes(const ranking *job, int64_t count) {
    return round_up(count * (job->sort.order.key_size + job->sort.order.value_size), CACHE_LINE);
}

static int64_t sort_list_offset(const ranking *job, int64_t index) {
    return job->plan.threads * list_bytes(job, job->capacity) +
           index * list_bytes(job, job->pooled);
}

static records list_at(const ranking *job, int64_t offset, int64_t count) {
    char *rows = job->scratch + offset;
    return (records){.keys = rows + count * sizeof(int64_t), .values = rows};
}

static records sort_list(const ranking *job, int64_t index) {
    return list_at(job, sort_list_offset(job, index), job->pooled);
}

/* Leaves the best k, or any number up to `enough` that includes those. */
static candidates collect(const ranking *job, const piece *part, int thread, int64_t enough) {
    const int64_t tile = job->plan.grid.tile_rows;
    candidates best = {.list =
                           list_at(job, thread * list_bytes(job, job->capacity), job->capacity)};
    staging stage;
    for (int64_t first = part->begin; first < part->end; first += tile) {
        const int64_t rows = least(tile, part->end - first);
        if (best.count >= 2 * job->k) job->kernels->prune(&best, job->k);
        best.ahead = input_row(&job->plan, part, first + 2 * tile);
        job->kernels->admit(&best, load_tile(&job->plan, part, first, rows, &stage), first, rows);
    }
    if (best.count > enough) job->kernels->prune(&best, job->k);
    return best;
}

SPECIALISED void write_sized(const ranking *job, const piece *line, const int64_t *rows, span ranks,
                             int64_t size) {
    const line_axis along = job->plan.grid.along;
    const char *input = input_row(&job->plan, line, 0);
    char *values = output_row(&job->plan, line, 0);
    int64_t *indices = job->indices + line->output_offset;
    for (int64_t rank = ranks.begin; rank < ranks.end; rank++) {
        const int64_t at = rank * along.output_stride;
        indices[at] = rows[rank];
        memcpy(values + at * size, input + rows[rank] * along.input_stride * size, size);
    }
}

/* Values come from the input, since a key has lost the sign of a zero and the payload of a NaN. */
static void write_ranks(const ranking *job, const piece *line, const void *rows, span ranks) {
    switch (job->plan.codec.input_size) {
    case 1: write_sized(job, line, rows, ranks, 1); break;
    case 2: write_sized(job, line, rows, ranks, 2); break;
    case 4: write_sized(job, line, rows, ranks, 4); break;
    default: write_sized(job, line, rows, ranks, 8); break;
    }
}

static void rank_own_lines(void *shared, member self) {
    const ranking *job = shared;
    const span mine = share_of(self, job->plan.grid.pieces, 1);
    for (int64_t index = mine.begin; index < mine.end; index++) {
        const piece line = piece_of(&job->plan.grid, index);
        const candidates best = collect(job, &line, self.index, job->pooled);
        if (job->sorted || best.count > job->k) {
            sort_alone(&job->sort.order,
                       (range){best.list, best.list, sort_list(job, self.index), best.count},
                       job->sort.cached);
        }
        write_ranks(job, &line, best.list.values, (span){0, job->k});
    }
}

static void rank_panels(void *shared, member self) {
    const ranking *job = shared;
    const folding *plan = &job->plan;
    const span mine = share_of(self, plan->grid.pieces, 1);
    int64_t winners[PANEL_LINES][TOP_K_LANE_RANKS];
    standings best;
    staging stage;
    best.k = job->k;
    for (int64_t index = mine.begin; index < mine.end; index++) {
        const piece panel = piece_of(&plan->grid, index);
        for (int64_t first = 0; first < panel.end; first += plan->grid.tile_rows) {
            const int64_t rows = least(plan->grid.tile_rows, panel.end - first);
            const void *tile = load_tile(plan, &panel, first, rows, &stage);
            job->kernels->insert(&best, with_slack(plan, tile, rows * panel.width, &stage), first,
                                 rows, panel.width);
        }
        job->kernels->list_rows(winners, &best, panel.width);
        for (int64_t line = 0; line < panel.width; line++) {
            const piece alone = lines_from(&plan->grid, panel, line, 1);
            write_ranks(job, &alone, winners[line], (span){0, job->k});
        }
    }
}

static void pool_stretches(void *shared, member self) {
    const ranking *job = shared;
    const ordering *order = &job->sort.order;
    for (int64_t index = self.index; index < job->stretches; index += self.count) {
        piece part = job->shared_line;
        part.begin = index * job->stretch;
        part.end = least(part.end, part.begin + job->stretch);
        const candidates best = collect(job, &part, self.index, job->k);
        const int64_t before = index * least(job->k, job->stretch);
        bring_home(order, &(range){.now = best.list,
                                   .home = records_from(order, sort_list(job, 0), before),
                                   .count = best.count});
    }
}

static void write_shared_line(void *shared, member self) {
    const ranking *job = shared;
    write_ranks(job, &job->shared_line, sort_list(job, 0).values,
                share_of(self, job->k, CACHE_LINE));
}

static void rank_shared_line(ranking *job, int64_t index) {
    const range pooled = {sort_list(job, 0), sort_list(job, 0), sort_list(job, 1), job->pooled};
    const bool is_cached = job->pooled <= job->sort.cached;
    job->shared_line = piece_of(&job->plan.grid, index);
    run_team(job->plan.threads, pool_stretches, job);
    if (is_cached) {
        sort_alone(&job->sort.order, pooled, job->sort.cached);
    } else {
        sort_together(&job->sort, pooled);
    }
    run_team(is_cached ? 1 : job->plan.threads, write_shared_line, job);
}

static bool suits_lanes(const ranking *job) {
    const lines *grid = &job->plan.grid;
    const int64_t length = grid->along.extent;
    if (job->k > TOP_K_LANE_RANKS || grid->across.extent < WIDE_PANEL) return false;
    if (length * job->k <= TOP_K_LANE_WORK) return true;
    return !lies_along_memory(grid) && bit_width(length) < 8 * job->plan.codec.value_size &&
           shares_evenly(grid->pieces, job->plan.threads);
}

/* Returns the size of the scratch memory. */
static int64_t plan_ranking(ranking *job, const seam_call *call, const launch *how) {
    seam_fold fold = {.combine = seam_is(call, "combine", "min") ? SEAM_MIN : SEAM_MAX,
                      .axis = (int)seam_int(call, "axis")};
    /* A NaN ranks above everything, so it is the best of the greatest and the worst of the least.
     */
    fold.nan = fold.combine == SEAM_MAX ? SEAM_NAN_PROPAGATE : SEAM_NAN_SKIP_UNLESS_ALL;
    folding *plan = &job->plan;
    plan_folding(plan, &call->inputs[0], &call->outputs[VALUES], &fold, how);
    const int64_t length = plan->grid.along.extent;
    const int64_t k = job->k = call->outputs[VALUES].shape[fold.axis];
    const int64_t size = plan->codec.value_size;
    job->kernels = size == 2 ? &kernels_16 : size == 4 ? &kernels_32 : &kernels_64;
    cut_panels(&plan->grid, PANEL_LINES);
    if (suits_lanes(job)) return 0;
    cut_panels(&plan->grid, 1);
    const bool is_shared =
        !shares_evenly(plan->grid.pieces, plan->threads) && length > plan->grid.tile;
    if (!is_shared) plan->threads = (int)least(plan->threads, plan->grid.pieces);
    job->sorted = seam_int(call, "sorted") != 0;
    job->stretch = is_shared ? divide_up(length, plan->threads) : length;
    job->stretches = divide_up(length, job->stretch);
    job->capacity = least(job->stretch, 2 * k + plan->grid.tile);
    const int64_t earlier = job->stretches - 1;
    job->pooled = is_shared
                      ? earlier * least(k, job->stretch) + least(k, length - earlier * job->stretch)
                      : most(k, SORT_BY_RANK);
    job->sort = team_sort_of(greatest_first(size), job->pooled, plan->threads, how);
    return is_shared ? sort_list_offset(job, 2) + team_sort_scratch_size(&job->sort)
                     : sort_list_offset(job, plan->threads);
}

static size_t scratch_size(const seam_call *call, const launch *how) {
    ranking job;
    return seam_element_count(&call->outputs[VALUES]) == 0 ? 0 : plan_ranking(&job, call, how);
}

static void run(const seam_call *call, const launch *how) {
    ranking job;
    if (seam_element_count(&call->outputs[VALUES]) == 0) return;
    plan_ranking(&job, call, how);
    job.indices = seam_data(&call->outputs[INDICES]);
    if (job.plan.grid.width > 1) {
        run_team(job.plan.threads, rank_panels, &job);
        return;
    }
    job.scratch = seam_data(&call->scratch);
    if (job.stretches == 1) {
        run_team(job.plan.threads, rank_own_lines, &job);
        return;
    }
    job.sort.counts = (int64_t *)(job.scratch + sort_list_offset(&job, 2));
    for (int64_t line = 0; line < job.plan.grid.pieces; line++) rank_shared_line(&job, line);
}

const operation top_k_operation = {.run = run, .scratch_size = scratch_size};

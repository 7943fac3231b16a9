/* histogram: counts samples into even bins.
 *
 * Many samples of 8 or 16 bits are counted by bit pattern, with no arithmetic at all, and each
 * pattern is binned once at the end. Others are binned a tile at a time in vectors of doubles.
 * Each thread counts into a table of its own, and a small table has several copies, so that a
 * sample need not wait for an equal one before it. */
#include "blocks/binning.h"
#include "blocks/strided.h"
#include "blocks/team.h"
#include "blocks/widen.h"
#include "operation.h"

/* NOLINTBEGIN(readability-duplicate-include) */
#define SUFFIX i32
#define SAMPLE int32_t
#include "histogram.inc"
#define SUFFIX u32
#define SAMPLE uint32_t
#include "histogram.inc"
#define SUFFIX i64
#define SAMPLE int64_t
#include "histogram.inc"
#define SUFFIX u64
#define SAMPLE uint64_t
#include "histogram.inc"
#define SUFFIX f32
#define SAMPLE float
#include "histogram.inc"
#define SUFFIX f64
#define SAMPLE double
#include "histogram.inc"
/* NOLINTEND(readability-duplicate-include) */

/* Copies of the table for bytes lie a cache line more than 256 counts apart, so as not to alias. */
enum { MAX_TILE = TILE_BYTES / 4, BYTE_SLOTS = 256 + CACHE_LINE / 4 };

typedef enum method { BY_PATTERN, BY_BIN, STRAIGHT_TO_OUTPUT } method;

typedef struct counting {
    flat input;
    seam_type type;
    binning rule;
    int64_t batches;
    int64_t samples; /* per batch */
    int64_t tile;
    int threads;
    bool shared; /* all threads work on each batch */
    method method;
    int64_t slots; /* of one copy of a thread's table */
    int64_t ways;
    uint32_t *tables;
    uint32_t *output;
} counting;

static void bin_tile(const counting *job, int32_t *bins, const void *samples, int64_t count) {
    static void (*const kernels[])(int32_t *, const void *, int64_t, const binning *) = {
        [SEAM_I32] = bin_i32, [SEAM_U32] = bin_u32, [SEAM_I64] = bin_i64,
        [SEAM_U64] = bin_u64, [SEAM_F32] = bin_f32, [SEAM_F64] = bin_f64};
    const seam_type type = seam_accumulator(job->type);
    tile_buffer wide;
    if (type != job->type) {
        value_widener(job->type)(&wide, samples, count);
        samples = &wide;
    }
    if (job->rule.needs_exact) {
        bin_exactly(bins, samples, count, type, &job->rule);
    } else {
        kernels[type](bins, samples, count, &job->rule);
    }
}

static void add_to_output(const counting *job, uint32_t *counts, int64_t bin, uint32_t amount) {
    if (bin == job->rule.bins || amount == 0) return;
    if (job->shared) {
#pragma omp atomic
        counts[bin] += amount;
    } else {
        counts[bin] += amount;
    }
}

SPECIALISED uint32_t slot_at(const void *slots, int64_t i, int64_t size) {
    if (size == 1) return ((const uint8_t *)slots)[i];
    return size == 2 ? ((const uint16_t *)slots)[i] : ((const uint32_t *)slots)[i];
}

/* Copy k of the table starts at k * `apart`. */
SPECIALISED void count_slots(uint32_t *table, int64_t apart, const char *slots, int64_t count,
                             int64_t size) {
    const int64_t step = 16;
    int64_t i = 0;
    for (; i + step <= count; i += step) {
        if (size < 4) prefetch(slots + i * size, PREFETCH_BYTES);
#pragma GCC unroll 16
        for (int64_t k = 0; k < step; k++) {
            (table + k % HISTOGRAM_WAYS * apart)[slot_at(slots, i + k, size)]++;
        }
    }
    for (; i < count; i++) table[slot_at(slots, i, size)]++;
}

static void count_tile(const counting *job, uint32_t *table, uint32_t *counts, const void *samples,
                       int64_t count) {
    int32_t bins[MAX_TILE];
    if (job->method == BY_PATTERN && job->input.size == 1) {
        count_slots(table, BYTE_SLOTS, samples, count, 1);
    } else if (job->method == BY_PATTERN) {
        count_slots(table, 0, samples, count, 2);
    } else if (job->method == BY_BIN) {
        bin_tile(job, bins, samples, count);
        count_slots(table, job->ways > 1 ? job->slots : 0, (const char *)bins, count, 4);
    } else {
        bin_tile(job, bins, samples, count);
        for (int64_t i = 0; i < count; i++) add_to_output(job, counts, bins[i], 1);
    }
}

/* Neighbouring patterns mostly share a bin, so they are summed before the output is touched. */
static void add_patterns(const counting *job, const uint32_t *table, uint32_t *counts) {
    enum { STEP = 256 };
    for (int64_t first = 0; first + STEP <= job->slots; first += STEP) {
        uint8_t bytes[STEP];
        uint16_t halves[STEP];
        int32_t bins[STEP];
        uint32_t seen = 0;
#pragma omp simd reduction(| : seen)
        for (int i = 0; i < STEP; i++) {
            bytes[i] = (uint8_t)i;
            halves[i] = (uint16_t)(first + i);
            seen |= table[first + i];
        }
        if (seen == 0) continue;
        bin_tile(job, bins, job->input.size == 1 ? (const void *)bytes : halves, STEP);
        uint32_t amount = 0;
        for (int i = 0; i < STEP; i++) {
            amount += table[first + i];
            if (i + 1 < STEP && bins[i + 1] == bins[i]) continue;
            add_to_output(job, counts, bins[i], amount);
            amount = 0;
        }
    }
}

static void count_samples(const counting *job, uint32_t *table, int64_t batch, span part) {
    uint32_t *counts = job->output + batch * job->rule.bins;
    tile_buffer buffer;
    if (part.begin == part.end) return;
    if (table != NULL) memset(table, 0, job->ways * job->slots * sizeof *table);
    for (int64_t first = part.begin; first < part.end; first += job->tile) {
        const int64_t count = least(job->tile, part.end - first);
        count_tile(job, table, counts,
                   flat_read(&job->input, batch * job->samples + first, count, &buffer), count);
    }
    for (int64_t way = 1; way < job->ways; way++) {
#pragma omp simd
        for (int64_t i = 0; i < job->slots; i++) table[i] += table[way * job->slots + i];
    }
    if (job->method == BY_PATTERN) add_patterns(job, table, counts);
    for (int64_t bin = 0; job->method == BY_BIN && bin < job->rule.bins; bin++) {
        add_to_output(job, counts, bin, table[bin]);
    }
}

static void count_share(void *shared, member self) {
    const counting *job = shared;
    const int64_t bins = job->rule.bins;
    uint32_t *table = job->ways > 0 ? job->tables + self.index * job->ways * job->slots : NULL;
    const span cleared = share_of(self, job->batches * bins, job->shared ? CACHE_LINE : bins);
    memset(job->output + cleared.begin, 0, (cleared.end - cleared.begin) * sizeof *job->output);
    if (job->shared) wait_for_team(self);
    const span batches = job->shared ? (span){0, job->batches} : share_of(self, job->batches, 1);
    const span part = job->shared ? share_of(self, job->samples, 1) : (span){0, job->samples};
    for (int64_t batch = batches.begin; batch < batches.end; batch++) {
        count_samples(job, table, batch, part);
    }
}

/* A table must be cleared and added up, which pays only if enough samples go through it. */
static void choose_method(counting *job, const tuning *tuned, int64_t bins) {
    const int64_t samples = job->shared ? job->samples / job->threads : job->samples;
    const int64_t patterns = job->input.size == 1 ? 1 << 8 : 1 << 16;
    job->tile = tuned->tile_bytes / most(job->input.size, 4);
    if (job->input.size <= 2 && samples >= patterns / 16 * tuned->pattern_share) {
        job->method = BY_PATTERN;
        job->slots = job->input.size == 1 ? BYTE_SLOTS : patterns;
        job->ways = job->input.size == 1 ? HISTOGRAM_WAYS : 1;
        job->tile = tuned->tile_bytes / job->input.size;
    } else if (samples >= bins && bins <= HISTOGRAM_PRIVATE_BINS) {
        job->method = BY_BIN;
        job->slots = round_up(bins + 1, CACHE_LINE / sizeof *job->tables);
        job->ways =
            bins <= least(HISTOGRAM_SMALL_BINS, samples / HISTOGRAM_WAYS) ? HISTOGRAM_WAYS : 1;
    } else {
        job->method = STRAIGHT_TO_OUTPUT;
    }
}

static counting plan_counting(const seam_call *call, const launch *how) {
    const DLTensor *input = &call->inputs[0];
    const DLTensor *output = &call->outputs[0];
    const int64_t bins = output->shape[output->ndim - 1];
    const int last = input->ndim - 1;
    counting job = {.type = seam_type_of(input),
                    .input.size = input->dtype.bits / 8,
                    .batches = seam_element_count(output) / bins,
                    .samples = input->shape[last] * (last > 0 ? input->shape[last - 1] : 1)};
    job.threads = threads_for(how, job.batches * (HISTOGRAM_COST * job.samples + bins));
    job.shared = !shares_evenly(job.batches, job.threads);
    choose_method(&job, how->tuning, bins);
    return job;
}

static size_t scratch_size(const seam_call *call, const launch *how) {
    const counting job = plan_counting(call, how);
    return job.threads * job.ways * job.slots * sizeof *job.tables;
}

static void run(const seam_call *call, const launch *how) {
    counting job = plan_counting(call, how);
    job.input = flat_of(&call->inputs[0]);
    job.rule = binning_of(call);
    job.tables = job.ways > 0 ? seam_data(&call->scratch) : NULL;
    job.output = seam_data(&call->outputs[0]);
    run_team(job.threads, count_share, &job);
}

static const char *objection(const seam_call *call) {
    return seam_int(call, "bins") > MAX_BINS ? "more than 2^29 bins" : NULL;
}

const operation histogram_operation = {run, scratch_size, objection};

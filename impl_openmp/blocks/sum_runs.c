#include "blocks/sum_runs.h"

#ifdef __AVX2__
#include "blocks/run_masks.h"
#include "blocks/stream.h"
#include "blocks/team.h"

#include <seam/fold.h>

#include <immintrin.h>

enum { WORD = 4, LANES = 8, CHUNK = CHUNK_BYTES / WORD };

typedef enum method { ADD_INTEGERS, ADD_FLOATS, COUNT_NONZEROS } method;

typedef struct summing {
    const uint32_t *keys, *values;
    uint32_t *out_keys, *out_values;
    int64_t length, chunk;
    method method;
    uint32_t magnitude; /* the bits that are clear in a zero */
    bool stream;
    int64_t runs;  /* that end in the chunks linked so far, */
    __m256i carry; /* and the sum of the one that is still open, in every lane */
} summing;

typedef struct summer {
    summing *job;
    int64_t runs, position;
    __m256i open_run;
    _Alignas(CACHE_LINE) uint32_t keys[CHUNK + LANES], sums[CHUNK + LANES];
} summer;

SPECIALISED __m256i add(__m256i a, __m256i b, method how) {
    return how == ADD_FLOATS ? (__m256i)((__m256)a + (__m256)b) : _mm256_add_epi32(a, b);
}

/* Sklansky's scan. Shuffles within a half of the vector cost less than those across it. */
SPECIALISED __m256i scan_lanes(__m256i x, const run_mask *masks, __m256i *carry, method how) {
    x = add(x, _mm256_shuffle_epi32(x, 0xA0) & load_raw(masks->halves[0]), how);
    x = add(x, _mm256_shuffle_epi32(x, 0x55) & load_raw(masks->halves[1]), how);
    __m256i last = _mm256_shuffle_epi32(x, 0xFF);
    last = _mm256_inserti128_si256(last, _mm256_castsi256_si128(last), 1);
    x = add(x, last & load_raw(masks->halves[2]), how);
    last = _mm256_shuffle_epi32(x, 0xFF);
    last = _mm256_permute2x128_si256(last, last, 0x11);
    x = add(x, *carry & load_raw(masks->carry), how);
    *carry = add(*carry & load_raw(masks->keeps_carry), last & load_raw(masks->keeps_last), how);
    return x;
}

/* What stays in registers while a chunk is packed. */
typedef struct packing {
    __m256i carry, magnitude;
    int64_t runs;
} packing;

/* Reads one key more than it has lanes. */
SPECIALISED void pack_lanes(summer *self, packing *state, const uint32_t *keys,
                            const uint32_t *values, method how) {
    const __m256i own_keys = load_raw(keys);
    const unsigned tails =
        255 ^ _mm256_movemask_ps((__m256)_mm256_cmpeq_epi32(own_keys, load_raw(keys + 1)));
    __m256i x = load_raw(values);
    if (how == COUNT_NONZEROS) x = _mm256_min_epu32(x & state->magnitude, _mm256_set1_epi32(1));
    x = scan_lanes(x, &run_masks[tails], &state->carry, how);
    const __m256i order = load_raw(run_masks[tails].order);
    store_raw(self->keys + state->runs, _mm256_permutevar8x32_epi32(own_keys, order), false);
    store_raw(self->sums + state->runs, _mm256_permutevar8x32_epi32(x, order), false);
    state->runs += __builtin_popcount(tails);
}

SPECIALISED void pack_span(summer *self, int64_t at, int64_t end, method how) {
    const summing job = *self->job;
    packing state = {.magnitude = _mm256_set1_epi32((int)job.magnitude)};
    for (const int64_t safe = least(end, job.length - 1); at + 2 * LANES <= safe; at += 2 * LANES) {
        prefetch(job.keys + at, PREFETCH_BYTES);
        prefetch(job.values + at, PREFETCH_BYTES);
        pack_lanes(self, &state, job.keys + at, job.values + at, how);
        pack_lanes(self, &state, job.keys + at + LANES, job.values + at + LANES, how);
    }
    /* The rest is padded with zeros under the next key. After the very last, that is any other. */
    for (; at < end; at += LANES) {
        const int64_t count = least(LANES, end - at);
        const uint32_t next = at + count < job.length ? job.keys[at + count] : ~job.keys[end - 1];
        uint32_t keys[LANES + 1], values[LANES] = {0};
        for (int lane = 0; lane <= LANES; lane++)
            keys[lane] = lane < count ? job.keys[at + lane] : next;
        memcpy(values, job.values + at, count * WORD);
        pack_lanes(self, &state, keys, values, how);
    }
    self->runs = state.runs;
    self->open_run = state.carry;
}

static void pack_chunk(void *worker, int64_t index) {
    summer *self = worker;
    const summing *job = self->job;
    const int64_t begin = index * job->chunk, end = least(job->length, begin + job->chunk);
    switch (job->method) {
    case ADD_INTEGERS: pack_span(self, begin, end, ADD_INTEGERS); break;
    case ADD_FLOATS: pack_span(self, begin, end, ADD_FLOATS); break;
    case COUNT_NONZEROS: pack_span(self, begin, end, COUNT_NONZEROS); break;
    }
}

static void trade_carries(void *worker) {
    summer *self = worker;
    summing *job = self->job;
    self->position = job->runs;
    job->runs += self->runs;
    if (self->runs == 0) {
        job->carry = add(job->carry, self->open_run, job->method);
        return;
    }
    const __m256i first_run = add(job->carry, _mm256_set1_epi32((int)self->sums[0]), job->method);
    self->sums[0] = (uint32_t)_mm256_cvtsi256_si32(first_run);
    job->carry = self->open_run;
}

static void write_chunk(void *worker) {
    const summer *self = worker;
    const summing *job = self->job;
    write_out(job->out_keys + self->position, self->keys, self->runs * WORD, job->stream, self);
    write_out(job->out_values + self->position, self->sums, self->runs * WORD, job->stream, self);
}

static void sum_chunks(void *shared, member team) {
    static const relay_steps steps = {pack_chunk, trade_carries, write_chunk};
    summer self;
    self.job = shared;
    relay(team, divide_up(self.job->length, self.job->chunk), true, &steps, &self);
}

bool try_sum_runs(const seam_call *call, const launch *how) {
    const DLTensor *keys = &call->inputs[0], *values = &call->inputs[1];
    const seam_fold fold = seam_fold_of(call);
    const bool is_integer = seam_is_integer(seam_type_of(values));
    const bool is_plain_sum =
        fold.combine == SEAM_SUM && (fold.nan == SEAM_NAN_NONE || fold.nan == SEAM_NAN_PROPAGATE);
    const int64_t length = keys->shape[0];
    if (!(is_plain_sum || fold.combine == SEAM_COUNT) || length < SUM_RUNS_LEAST ||
        seam_element_count(values) != length || keys->dtype.bits != 32 ||
        values->dtype.bits != 32 || !seam_is_dense(keys) || !seam_is_dense(values)) {
        return false;
    }
    const int threads = threads_for(how, length * WORD);
    summing job = {.keys = seam_data(keys),
                   .values = seam_data(values),
                   .out_keys = seam_data(&call->outputs[0]),
                   .out_values = seam_data(&call->outputs[1]),
                   .length = length,
                   .chunk = relay_piece_length(how, threads, length, CHUNK),
                   .method = !is_plain_sum ? COUNT_NONZEROS
                             : is_integer  ? ADD_INTEGERS
                                           : ADD_FLOATS,
                   .magnitude = is_integer ? UINT32_MAX : INT32_MAX,
                   .stream = should_stream(how, length * WORD)};
    run_team(threads, sum_chunks, &job);
    *(int64_t *)seam_data(&call->outputs[2]) = job.runs;
    return true;
}
#else
bool try_sum_runs(const seam_call *call, const launch *how) {
    (void)call, (void)how;
    return false;
}
#endif

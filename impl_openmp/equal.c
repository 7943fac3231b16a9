/* equal: whether two tensors have the same type, shape and elements.
 *
 * Chunks with the same bits are equal whatever they hold, so most are compared as bytes, at the
 * speed of memory. Only a floating tile that differs is looked at again, in the cache, for NaNs,
 * zeros and the tolerance. All threads stop at the first real difference. */
#include "blocks/strided.h"
#include "blocks/team.h"
#include "blocks/widen.h"
#include "operation.h"

#include <math.h>
#include <stdatomic.h>

#define SUFFIX f32
#define REAL float
#define COUNTER int32_t
#include "equal.inc"

#define SUFFIX f64
#define REAL double
#define COUNTER int64_t
#include "equal.inc"

typedef struct comparison {
    flat a;
    flat b;
    seam_type type;
    double tolerance;
    int64_t tile;
    atomic_bool differs;
} comparison;

static bool same_bits(const char *a, const char *b, int64_t bytes) {
    const int64_t stretch = stream_length(bytes, 1);
    const int64_t done = READ_STREAMS * stretch;
    raw_vector differing = {0};
    for (int64_t at = 0; at < 2 * stretch; at += CACHE_LINE) {
#pragma GCC unroll 8
        for (int64_t stream = 0; stream < READ_STREAMS / 2; stream++) {
#pragma GCC unroll 4
            for (int64_t i = 0; i < CACHE_LINE; i += VECTOR_BYTES) {
                const int64_t offset = stream * 2 * stretch + at + i;
                differing |= load_raw(a + offset) ^ load_raw(b + offset);
            }
        }
    }
    long long any = 0;
    for (size_t lane = 0; lane < sizeof differing / sizeof any; lane++) any |= differing[lane];
    return any == 0 && memcmp(a + done, b + done, bytes - done) == 0;
}

static bool same_values(const comparison *job, const void *a, const void *b, int64_t count) {
    if (same_bits(a, b, count * job->a.size)) return true;
    if (seam_is_integer(job->type)) return false;
    const int64_t reals = seam_is_complex(job->type) ? 2 * count : count;
    if (job->type == SEAM_F64 || job->type == SEAM_C128) {
        return all_close_f64(a, b, reals, job->tolerance);
    }
    float wide[2][TILE_BYTES / 2];
    converter *widen = value_widener(job->type);
    if (widen == NULL) return all_close_f32(a, b, reals, (float)job->tolerance);
    widen(wide[0], a, count);
    widen(wide[1], b, count);
    return all_close_f32(wide[0], wide[1], count, (float)job->tolerance);
}

static bool same_chunk(const comparison *job, int64_t begin, int64_t end) {
    const int64_t skipped = begin * job->a.size;
    if (job->a.dense && job->b.dense &&
        same_bits(job->a.data + skipped, job->b.data + skipped, (end - begin) * job->a.size)) {
        return true;
    }
    tile_buffer buffers[2];
    for (int64_t first = begin; first < end; first += job->tile) {
        const int64_t count = least(job->tile, end - first);
        if (!same_values(job, flat_read(&job->a, first, count, &buffers[0]),
                         flat_read(&job->b, first, count, &buffers[1]), count)) {
            return false;
        }
    }
    return true;
}

static void compare_share(void *shared, member self) {
    comparison *job = shared;
    const span mine = share_of(self, job->a.count, CACHE_LINE);
    const int64_t chunk = job->tile * EQUAL_CHUNK_TILES;
    for (int64_t first = mine.begin; first < mine.end && !job->differs; first += chunk) {
        if (!same_chunk(job, first, least(first + chunk, mine.end))) job->differs = true;
    }
}

static void run(const seam_call *call, const launch *how) {
    comparison job = {.a = flat_of(&call->inputs[0]),
                      .b = flat_of(&call->inputs[1]),
                      .type = seam_type_of(&call->inputs[0]),
                      .tolerance = seam_real(call, "atol"),
                      .differs = !seam_same_type_and_shape(&call->inputs[0], &call->inputs[1])};
    job.tile = how->tuning->tile_bytes / job.a.size;
    if (!job.differs) run_team(threads_for(how, 2 * job.a.count * job.a.size), compare_share, &job);
    *(uint8_t *)seam_data(&call->outputs[0]) = !job.differs;
}

const operation equal_operation = {.run = run};

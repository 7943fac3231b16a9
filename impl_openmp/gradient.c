/* gradient: central differences along the last two axes, one-sided at the edges.
 *
 * The tensor is taken as one flat sequence, in which either derivative is the difference of two
 * shifted windows. So narrow images vectorise as well as wide ones. A tile's neighbouring rows are
 * still in the cache, which leaves one read and two writes, and large outputs bypass the cache.
 * A strided input is first made dense, a band of rows at a time, so that it is gathered only once.
 */
#include "blocks/stream.h"
#include "blocks/strided.h"
#include "blocks/team.h"
#include "operation.h"

typedef struct difference {
    void *to;
    const void *after;
    const void *before;
    int64_t bytes;
    double scale;
    bool stream;
    int64_t lead; /* how many bytes past `after` to prefetch */
} difference;

#define SUFFIX f32
#define REAL float
#include "gradient.inc"

#define SUFFIX f64
#define REAL double
#include "gradient.inc"

typedef struct derivation {
    flat input;
    int64_t origin; /* the number of the element at input.data */
    char *down;
    char *across;
    int64_t width;
    int64_t area; /* of one image */
    int64_t tile;
    int64_t band; /* how many elements of a strided input are made dense at a time, or 0 */
    char *scratch;
    int threads;
    bool stream;
    void (*subtract)(const difference *request);
    void (*subtract_sparsely)(const difference *request, int64_t size, int64_t stride);
} derivation;

static const char *read_window(const derivation *job, int64_t first, int64_t count, void *buffer) {
    return flat_read(&job->input, first - job->origin, count, buffer);
}

/* An image has three zones, each with one formula: its first row, its inside and its last row. */
static void derive_down(const derivation *job, int64_t first, int64_t end) {
    const int64_t size = job->input.size;
    const int64_t width = job->width;
    tile_buffer buffers[2];
    while (first < end) {
        const int64_t at = first % job->area;
        const int64_t back = at < width ? 0 : width;
        const int64_t forth = at >= job->area - width ? 0 : width;
        const int64_t zone_end = back == 0 ? width : job->area - forth;
        const int64_t count = least(end - first, zone_end - at);
        job->subtract(&(difference){.to = job->down + first * size,
                                    .after = read_window(job, first + forth, count, &buffers[0]),
                                    .before = read_window(job, first - back, count, &buffers[1]),
                                    .bytes = count * size,
                                    .scale = back == forth ? 0.5 : 1,
                                    .stream = job->stream && count * size >= STREAM_LEAST_BYTES,
                                    .lead = PREFETCH_BYTES});
        first += count;
    }
}

/* Every element first gets the central difference; those at the ends of rows are then mended. */
static void derive_across(const derivation *job, int64_t first, int64_t end) {
    const int64_t size = job->input.size;
    const int64_t stride = job->width * size;
    const int64_t bytes = (end - first) * size;
    const int64_t low = most(first - 1, 0);
    const int64_t high = least(end + 1, job->input.count);
    tile_buffer window;
    tile_buffer result;
    const char *x = read_window(job, low, high - low, &window);
    job->subtract(&(difference){.to = result.bytes + (low + 1 - first) * size,
                                .after = x + 2 * size,
                                .before = x,
                                .bytes = (high - low - 2) * size,
                                .scale = 0.5});
    x += (first - low) * size;
    const int64_t right = stride - size - first % job->width * size;
    const int64_t left = (right + size) % stride;
    if (left < bytes) {
        const difference ends = {.to = result.bytes + left,
                                 .after = x + left + size,
                                 .before = x + left,
                                 .bytes = bytes - left};
        job->subtract_sparsely(&ends, size, stride);
    }
    if (right < bytes) {
        const difference ends = {.to = result.bytes + right,
                                 .after = x + right,
                                 .before = x + right - size,
                                 .bytes = bytes - right};
        job->subtract_sparsely(&ends, size, stride);
    }
    write_out(job->across + first * size, &result, bytes, job->stream, &result);
}

static void derive(const derivation *job, span mine) {
    const int64_t size = job->input.size;
    for (int64_t first = mine.begin; first < mine.end; first += job->tile) {
        const int64_t end = least(first + job->tile, mine.end);
        if (job->area == job->width) {
            memset(job->down + first * size, 0, (end - first) * size);
        } else {
            derive_down(job, first, end);
        }
        if (job->width == 1) {
            memset(job->across + first * size, 0, (end - first) * size);
        } else {
            derive_across(job, first, end);
        }
    }
}

/* A band with the row before it and the row after it. */
static int64_t band_bytes(const derivation *job) {
    return job->band == 0 ? 0
                          : round_up((job->band + 2 * job->width) * job->input.size, CACHE_LINE);
}

static void derive_share(void *shared, member self) {
    const derivation *job = shared;
    const span mine = share_of(self, job->input.count, CACHE_LINE);
    if (job->band == 0) {
        derive(job, mine);
        return;
    }
    char *copy = job->scratch + self.index * band_bytes(job);
    derivation dense = *job;
    dense.input.dense = true;
    for (int64_t first = mine.begin; first < mine.end; first += job->band) {
        const span band = {first, least(first + job->band, mine.end)};
        const int64_t low = most(0, band.begin - job->width);
        flat_copy(&job->input, low, least(job->input.count, band.end + job->width) - low, copy);
        dense.input.data = copy;
        dense.origin = low;
        derive(&dense, band);
    }
}

static derivation plan_derivation(const seam_call *call, const launch *how) {
    const DLTensor *input = &call->inputs[0];
    derivation job = {.input = {.size = input->dtype.bits / 8, .count = seam_element_count(input)},
                      .width = input->shape[input->ndim - 1]};
    const int64_t output_bytes = 2 * job.input.count * job.input.size;
    job.area = job.width * input->shape[input->ndim - 2];
    job.tile = how->tuning->tile_bytes / job.input.size;
    job.threads = threads_for(how, output_bytes);
    job.stream = should_stream(how, output_bytes);
    const int64_t band = most(job.tile, GRADIENT_BAND_ROWS * job.width);
    if (!seam_is_dense(input) &&
        band * job.input.size <= GRADIENT_BAND_TILES * how->tuning->tile_bytes) {
        job.band = least(band, divide_up(job.input.count, job.threads));
    }
    return job;
}

static size_t scratch_size(const seam_call *call, const launch *how) {
    const derivation job = plan_derivation(call, how);
    return job.threads * band_bytes(&job);
}

static void run(const seam_call *call, const launch *how) {
    const seam_type type = seam_type_of(&call->inputs[0]);
    const bool single = type == SEAM_F32 || type == SEAM_C64;
    derivation job = plan_derivation(call, how);
    job.input = flat_of(&call->inputs[0]);
    job.down = seam_data(&call->outputs[0]);
    job.across = seam_data(&call->outputs[1]);
    job.scratch = seam_data(&call->scratch);
    job.subtract = single ? subtract_f32 : subtract_f64;
    job.subtract_sparsely = single ? subtract_sparsely_f32 : subtract_sparsely_f64;
    run_team(job.threads, derive_share, &job);
}

const operation gradient_operation = {.run = run, .scratch_size = scratch_size};

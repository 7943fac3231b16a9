/* gather: the elements, or the whole slices, that some indices point at.
 *
 * Each thread fills one stretch of the output, a tile at a time. It works out a tile's addresses
 * first, so that it can prefetch each well before it is read, and many reads wait together. */
#include "blocks/indexing.h"
#include "blocks/stream.h"
#include "blocks/team.h"
#include "operation.h"

typedef struct gathering {
    indexing by;
    char *output;
    int64_t count;
    bool stream;
} gathering;

/* Where the cells are near, a few prefetches of the same places in the next line bring that in. */
SPECIALISED void pick_sized(char *to, const indexing *by, const int64_t *offsets, int64_t count,
                            lookahead next, int64_t size) {
    enum { STEP = 8 };
    const char *cells = by->slice.data;
    const char *next_line = beyond(cells, by->line_bytes);
    const bool is_near = by->is_near;
    prefetcher ahead = spread_over(next, count / STEP);
    int64_t i = 0;
    for (int k = 0; !is_near && k < INDEX_LEAD; k++) prefetch(cells, offsets[k] * size);
    for (; i + STEP <= count; i += STEP) {
        prefetch_first(&ahead);
        if (is_near) {
            prefetch(next_line, offsets[i] * size);
        } else {
#pragma GCC unroll 8
            for (int k = 0; k < STEP; k++) prefetch(cells, offsets[i + k + INDEX_LEAD] * size);
        }
#pragma GCC unroll 8
        for (int k = 0; k < STEP; k++)
            memcpy(to + (i + k) * size, cells + offsets[i + k] * size, size);
    }
    for (; i < count; i++) memcpy(to + i * size, cells + offsets[i] * size, size);
}

static void gather_elements(const gathering *job, span mine) {
    const int64_t size = job->by.slice.size;
    int64_t offsets[INDEX_TILE + INDEX_LEAD];
    _Alignas(CACHE_LINE) char picked[INDEX_TILE * 16];
    for (int64_t first = mine.begin; first < mine.end; first += job->by.tile) {
        const int64_t count = least(job->by.tile, mine.end - first);
        const lookahead next = further_on(&job->by.indices, first, count);
        find_cells(&job->by, first, count, offsets);
        pad_offsets(offsets, count);
        switch (size) {
        case 1: pick_sized(picked, &job->by, offsets, count, next, 1); break;
        case 2: pick_sized(picked, &job->by, offsets, count, next, 2); break;
        case 4: pick_sized(picked, &job->by, offsets, count, next, 4); break;
        case 8: pick_sized(picked, &job->by, offsets, count, next, 8); break;
        default: pick_sized(picked, &job->by, offsets, count, next, 16); break;
        }
        write_out(job->output + first * size, picked, count * size, job->stream, picked);
    }
}

/* Slices that are not whole cache lines are joined into tiles before they are written. A share may
 * end inside a slice. */
static void gather_slices(const gathering *job, span mine) {
    flat slice = job->by.slice;
    const int64_t size = slice.size;
    const int64_t room = job->by.tile * (int64_t)sizeof(int64_t) / size;
    const int64_t slices = divide_up(mine.end, slice.count);
    int64_t offsets[INDEX_TILE + INDEX_LEAD];
    tile_buffer joined;
    const bool is_direct =
        slice.dense && ((uintptr_t)job->output | slice.count * size) % CACHE_LINE == 0;
    /* A prefetch between stores keeps memory busier than a burst before them. */
    const bool interleaves = is_direct && job->stream && slice.count * size <= SHORT_COPY_BYTES;
    int64_t held = 0;
    int64_t at = mine.begin;
    for (int64_t first = at / slice.count; at < mine.end; first += job->by.tile) {
        const int64_t count = least(job->by.tile, slices - first);
        find_cells(&job->by, first, count, offsets);
        pad_offsets(offsets, count);
        for (int64_t i = 0; i < count; i++) {
            const int64_t start = (first + i) * slice.count;
            const int64_t end = least(mine.end, start + slice.count);
            const char *ahead = job->by.slice.data + offsets[i + SLICE_LEAD] * size;
            if (!interleaves) prefetch_slice(ahead, slice.count * size);
            slice.data = job->by.slice.data + offsets[i] * size;
            if (is_direct) {
                const char *from = slice.data + (at - start) * size;
                write_out(job->output + at * size, from, (end - at) * size, job->stream,
                          interleaves ? ahead : from);
                at = end;
            }
            while (at < end) {
                const int64_t length = least(end - at, room - held);
                flat_copy(&slice, at - start, length, joined.bytes + held * size);
                at += length;
                held += length;
                if (held < room && at < mine.end) continue;
                write_out(job->output + (at - held) * size, &joined, held * size, job->stream,
                          &joined);
                held = 0;
            }
        }
    }
}

static void gather_share(void *shared, member self) {
    const gathering *job = shared;
    const span mine = share_of(self, job->count, CACHE_LINE);
    (job->by.slice.count > 1 ? gather_slices : gather_elements)(job, mine);
}

static void run(const seam_call *call, const launch *how) {
    const DLTensor *output = &call->outputs[0];
    gathering job = {.output = seam_data(output), .count = seam_element_count(output)};
    if (job.count == 0) return;
    job.by = indexing_of(call, &call->inputs[0], output, how);
    const int64_t bytes = job.count * job.by.slice.size;
    job.stream = should_stream(how, bytes);
    run_team(threads_for(how, bytes + INDEX_COST * job.by.indices.count), gather_share, &job);
}

const operation gather_operation = {.run = run};

/* select: keeps, in order, the values whose flag is set.
 *
 * A thread packs a chunk into its cache by shuffles, with no branch on the flags, learns from the
 * chunk before where its values go, and copies them there. Memory is read once. By then all earlier
 * chunks have been read, which makes it safe in place. */
#include "blocks/bits.h"
#include "blocks/stream.h"
#include "blocks/strided.h"
#include "blocks/team.h"
#include "operation.h"

typedef struct selection {
    flat values;
    flat flags;
    char *output;
    int64_t tile;
    int64_t chunk;
    bool stream;
    int64_t kept; /* by the chunks linked so far */
} selection;

typedef struct selector {
    selection *job;
    int64_t next; /* where this thread's next chunk starts */
    int threads;
    int64_t kept;
    int64_t position;
    _Alignas(CACHE_LINE) char packed[CHUNK_BYTES];
} selector;

static void pack_chunk(void *worker, int64_t index) {
    selector *self = worker;
    const selection *job = self->job;
    const int64_t size = job->values.size;
    const int64_t end = least(job->values.count, (index + 1) * job->chunk);
    tile_buffer buffer;
    uint8_t marks[TILE_BYTES / 8];
    self->next = (index + self->threads) * job->chunk;
    self->kept = 0;
    for (int64_t first = index * job->chunk; first < end; first += job->tile) {
        const int64_t count = least(job->tile, end - first);
        mark_nonzero(marks, flat_read(&job->flags, first, count, &buffer), count);
        self->kept +=
            pack_marked(self->packed + self->kept * size,
                        flat_read(&job->values, first, count, &buffer), marks, count, size);
    }
}

static void claim_output(void *worker) {
    selector *self = worker;
    self->position = self->job->kept;
    self->job->kept += self->kept;
}

static void write_chunk(void *worker) {
    const selector *self = worker;
    const selection *job = self->job;
    const int64_t size = job->values.size;
    write_out(job->output + self->position * size, self->packed, self->kept * size, job->stream,
              beyond(job->values.data, self->next * size));
}

static void select_chunks(void *shared, member team) {
    static const relay_steps steps = {pack_chunk, claim_output, write_chunk};
    selector self;
    self.job = shared;
    self.threads = team.count;
    relay(team, divide_up(self.job->values.count, self.job->chunk), true, &steps, &self);
}

static void run(const seam_call *call, const launch *how) {
    selection job = {.values = flat_of(&call->inputs[0]),
                     .flags = flat_of(&call->inputs[1]),
                     .output = seam_data(&call->outputs[0])};
    const int64_t bytes = job.values.count * job.values.size;
    const int threads = threads_for(how, bytes);
    job.tile = how->tuning->tile_bytes / job.values.size;
    job.chunk = relay_piece_length(how, threads, job.values.count, CHUNK_BYTES / job.values.size);
    job.stream = should_stream(how, bytes);
    run_team(threads, select_chunks, &job);
    *(int64_t *)seam_data(&call->outputs[1]) = job.kept;
}

const operation select_operation = {.run = run};

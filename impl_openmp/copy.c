/* copy: the benchmarks' roof.
 *
 * Each thread copies one stretch. A large output bypasses the cache, which saves reading it. */
#include "blocks/stream.h"
#include "blocks/team.h"
#include "operation.h"

typedef struct copying {
    char *to;
    const char *from;
    int64_t bytes;
    bool stream;
} copying;

static void copy_share(void *shared, member self) {
    const copying *job = shared;
    const span mine = share_of(self, job->bytes, CACHE_LINE);
    const char *from = job->from + mine.begin;
    write_out(job->to + mine.begin, from, mine.end - mine.begin, job->stream,
              beyond(from, PREFETCH_BYTES));
}

static void run(const seam_call *call, const launch *how) {
    const int64_t bytes = call->inputs[0].shape[0];
    copying job = {seam_data(&call->outputs[0]), seam_data(&call->inputs[0]), bytes,
                   should_stream(how, bytes)};
    run_team(threads_for(how, bytes), copy_share, &job);
}

const operation copy_operation = {.run = run};

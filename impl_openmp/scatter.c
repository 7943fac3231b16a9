/* scatter: a copy of the values, with updates set or combined into the cells that indices point at.
 *
 * No atomics: each cell belongs to one thread, which applies its updates in order. If the axes
 * before `axis` give enough slabs, a thread copies a few at a time and updates them in its cache.
 * Otherwise it owns a range of cells and picks their updates out of all of them; or, if the cells
 * are few, it combines a share of the updates into a copy of its own, and the copies are merged.
 * Likewise, with a table for the copy, if it turns out that only a few of many cells are hit. */
#include "blocks/bits.h"
#include "blocks/hot_cells.h"
#include "blocks/indexing.h"
#include "blocks/team.h"
#include "blocks/updater.h"
#include "blocks/widen.h"
#include "operation.h"

#include <seam/fold.h>

enum { VALUES, INDICES, UPDATES };

typedef enum method { BY_SLAB, BY_RANGE, BY_COPY } method;

typedef struct scattering {
    update_kind kind;
    updater update;
    converter *widen; /* if the cells are worked on in a wider type than the values' */
    converter *narrow;
    int64_t cell_size;
    int64_t cell_count;
    int64_t slabs;
    int64_t slab_group; /* that fits in the first-level cache */
    int threads;
    method method;
    int64_t copy_bytes; /* of a copy of the cells in the scratch memory, or 0 */
    hot_cells *tables;  /* one for each thread, after the copy, if they are worth a try */
    atomic_bool hits_many_cells;
    indexing by;
    flat values;
    flat updates;
    char *output;
    char *cells; /* the output, or the first copy */
} scattering;

/* A tile of a view, in the type of the cells. */
static const void *read_widened(const scattering *job, const flat *view, int64_t first,
                                int64_t count, tile_buffer buffers[3]) {
    const void *tile = flat_read(view, first, count, buffers); /* which may take two of them */
    if (job->widen == NULL) return tile;
    job->widen(&buffers[2], tile, count);
    return &buffers[2];
}

static void start_cells(const scattering *job, char *cells, span range) {
    tile_buffer buffer;
    if (job->widen != NULL) {
        for (int64_t first = range.begin; first < range.end; first += job->by.tile) {
            const int64_t count = least(job->by.tile, range.end - first);
            job->widen(cells + first * job->cell_size,
                       flat_read(&job->values, first, count, &buffer), count);
        }
    } else if (cells != job->values.data) {
        flat_copy(&job->values, range.begin, range.end - range.begin,
                  cells + range.begin * job->cell_size);
    }
}

static void finish_cells(const scattering *job, span range) {
    char *to = job->output + range.begin * job->values.size;
    const char *from = job->cells + range.begin * job->cell_size;
    if (job->narrow != NULL) {
        job->narrow(to, from, range.end - range.begin);
    } else if (to != from) {
        memcpy(to, from, (range.end - range.begin) * job->cell_size);
    }
}

/* Leaves only the offsets that lie in `owned`, and their updates, which may move to `room`. Returns
 * how many. */
static int64_t keep_owned(const scattering *job, int64_t *offsets, const void **updates, void *room,
                          int64_t count, span owned) {
    uint8_t marks[INDEX_TILE / 8];
    mark_within(marks, offsets, count, owned.begin, owned.end);
    const int64_t kept = count_marks(marks, count);
    if (kept == 0 || kept == count) return kept;
    pack_marked(offsets, offsets, marks, count, sizeof *offsets);
    pack_marked(room, *updates, marks, count, job->cell_size);
    *updates = room;
    return kept;
}

/* The indices and the updates a few tiles after these. */
static lookahead next_updates(const scattering *job, int64_t first, int64_t count) {
    const lookahead indices = further_on(&job->by.indices, first, count);
    const lookahead values = further_on(&job->updates, first, count);
    return (lookahead){{indices.start[0], values.start[0]}, {indices.bytes[0], values.bytes[0]}};
}

static void apply_elements(const scattering *job, char *cells, span slices, span owned) {
    int64_t offsets[INDEX_TILE + INDEX_LEAD];
    tile_buffer buffers[3], kept[2];
    for (int64_t first = slices.begin; first < slices.end; first += job->by.tile) {
        int64_t count = least(job->by.tile, slices.end - first);
        const lookahead next = next_updates(job, first, count);
        const void *updates = read_widened(job, &job->updates, first, count, buffers);
        find_cells(&job->by, first, count, offsets);
        if (job->method == BY_RANGE) count = keep_owned(job, offsets, &updates, kept, count, owned);
        pad_offsets(offsets, count);
        job->update.at_offsets(cells, offsets, updates, count, job->by.is_near, next);
    }
}

/* A range may end inside a slice. */
static void apply_slices(const scattering *job, char *cells, span slices, span owned) {
    const int64_t length = job->by.slice.count;
    int64_t offsets[INDEX_TILE + INDEX_LEAD];
    int64_t sources[INDEX_TILE + INDEX_LEAD];
    tile_buffer buffers[3];
    for (int64_t first = slices.begin; first < slices.end; first += job->by.tile) {
        const int64_t count = least(job->by.tile, slices.end - first);
        int64_t kept = 0;
        find_cells(&job->by, first, count, offsets);
        for (int64_t i = 0; i < count; i++) {
            const int64_t offset = offsets[i];
            offsets[kept] = offset;
            sources[kept] = (first + i) * length;
            kept += (offset < owned.end) & (offset + length > owned.begin);
        }
        pad_offsets(offsets, kept);
        pad_offsets(sources, kept);
        for (int64_t i = 0; i < kept; i++) {
            const int64_t end = least(length, owned.end - offsets[i]);
            prefetch_slice(cells + offsets[i + SLICE_LEAD] * job->cell_size,
                           length * job->cell_size);
            prefetch_slice(job->updates.data + sources[i + SLICE_LEAD] * job->updates.size,
                           job->updates.dense ? length * job->updates.size : 0);
            for (int64_t at = most(0, owned.begin - offsets[i]); at < end; at += job->by.tile) {
                const int64_t part = least(job->by.tile, end - at);
                job->update.adjacent(
                    cells + (offsets[i] + at) * job->cell_size,
                    read_widened(job, &job->updates, sources[i] + at, part, buffers), part);
            }
        }
    }
}

static void apply(const scattering *job, char *cells, span slices, span owned) {
    (job->by.slice.count > 1 ? apply_slices : apply_elements)(job, cells, slices, owned);
}

static void scatter_into(const scattering *job, span owned) {
    const int64_t slab = job->cell_count / job->slabs;
    const int64_t slices = job->by.indices.count / job->slabs;
    if (owned.begin == owned.end) return;
    start_cells(job, job->cells, owned);
    apply(job, job->cells, (span){owned.begin / slab * slices, divide_up(owned.end, slab) * slices},
          owned);
    finish_cells(job, owned);
}

static void scatter_into_copies(const scattering *job, member self) {
    const span all = {0, job->cell_count};
    char *copy = job->cells + self.index * job->copy_bytes;
    if (self.index > 0 && job->kind == UPDATE_SUM) {
        memset(copy, 0, job->copy_bytes);
    } else {
        start_cells(job, copy, all);
    }
    apply(job, copy, share_of(self, job->by.indices.count, 1), all);
    wait_for_team(self);
    const span mine = share_of(self, job->cell_count, CACHE_LINE);
    char *merged = job->cells + mine.begin * job->cell_size;
    for (int other = 1; other < self.count; other++) {
        job->update.adjacent(merged, merged + other * job->copy_bytes, mine.end - mine.begin);
    }
    finish_cells(job, mine);
}

/* Returns false, with nothing written, as soon as any thread's table is full. */
static bool scatter_into_tables(scattering *job, member self, span owned) {
    const span mine = share_of(self, job->by.indices.count, 1);
    hot_cells *table = &job->tables[self.index];
    int64_t offsets[INDEX_TILE];
    tile_buffer buffers[3];
    clear_hot_cells(table, job->kind, job->cell_size);
    for (int64_t first = mine.begin; first < mine.end && !job->hits_many_cells;
         first += job->by.tile) {
        const int64_t count = least(job->by.tile, mine.end - first);
        const void *updates = read_widened(job, &job->updates, first, count, buffers);
        find_cells(&job->by, first, count, offsets);
        if (find_partials(table, offsets, updates, count)) {
            job->update.at_offsets(table->partials, offsets, updates, count, true,
                                   next_updates(job, first, count));
        } else {
            job->hits_many_cells = true;
        }
    }
    wait_for_team(self);
    if (job->hits_many_cells) return false;
    start_cells(job, job->cells, owned);
    for (int thread = 0; thread < self.count; thread++) {
        merge_hot_cells(&job->tables[thread], job->update, job->cells, owned);
    }
    finish_cells(job, owned);
    return true;
}

static void scatter_share(void *shared, member self) {
    scattering *job = shared;
    if (job->method == BY_COPY) {
        scatter_into_copies(job, self);
    } else if (job->method == BY_RANGE) {
        const span owned = share_of(self, job->cell_count, CACHE_LINE / job->cell_size);
        if (job->tables == NULL || !scatter_into_tables(job, self, owned)) scatter_into(job, owned);
    } else {
        const int64_t slab = job->cell_count / job->slabs;
        const span mine = share_of(self, job->slabs, 1);
        for (int64_t first = mine.begin; first < mine.end; first += job->slab_group) {
            scatter_into(job,
                         (span){first * slab, least(mine.end, first + job->slab_group) * slab});
        }
    }
}

static scattering plan_scattering(const seam_call *call, const launch *how) {
    static const char *const kinds[] = {"set", "sum", "min", "max", NULL};
    const DLTensor *values = &call->inputs[VALUES];
    const int64_t updates = seam_element_count(&call->inputs[UPDATES]);
    seam_type type = seam_type_of(values);
    scattering job = {.kind = (update_kind)seam_word_index(call, "combine", kinds),
                      .cell_count = seam_element_count(values),
                      .slabs = 1};
    if (job.cell_count == 0) return job;
    if (job.kind != UPDATE_SET) {
        job.widen = value_widener(type);
        job.narrow = value_narrower(type);
        type = seam_accumulator(type);
    }
    job.update = updater_of(job.kind, type);
    job.cell_size = (int64_t)seam_type_size(type);
    for (int axis = 0; axis < seam_int(call, "axis"); axis++) job.slabs *= values->shape[axis];
    const int64_t bytes = job.cell_count * job.cell_size;
    job.slab_group = most(1, 4 * how->tuning->tile_bytes / (bytes / job.slabs));
    job.threads = threads_for(how, bytes + INDEX_COST * updates);
    const bool has_few_cells =
        bytes <= SCATTER_COPY_BYTES && job.cell_count * job.threads <= updates;
    job.method = shares_evenly(job.slabs, job.threads)     ? BY_SLAB
                 : has_few_cells && job.kind != UPDATE_SET ? BY_COPY
                                                           : BY_RANGE;
    /* Whole pages, so that no core prefetches the copy of another. */
    if (job.widen != NULL || job.method == BY_COPY) job.copy_bytes = round_up(bytes, TILE_BYTES);
    return job;
}

static bool may_use_tables(const scattering *job) {
    return job->method == BY_RANGE && job->kind != UPDATE_SET;
}

static size_t scratch_size(const seam_call *call, const launch *how) {
    const scattering job = plan_scattering(call, how);
    return job.copy_bytes * (job.method == BY_COPY ? job.threads : 1) +
           (may_use_tables(&job) ? job.threads * sizeof(hot_cells) : 0);
}

static void run(const seam_call *call, const launch *how) {
    scattering job = plan_scattering(call, how);
    if (job.cell_count == 0) return;
    job.by = indexing_of(call, &call->outputs[0], &call->inputs[UPDATES], how);
    job.values = flat_of(&call->inputs[VALUES]);
    job.updates = flat_of(&call->inputs[UPDATES]);
    job.output = seam_data(&call->outputs[0]);
    job.cells = job.copy_bytes > 0 ? seam_data(&call->scratch) : job.output;
    if (may_use_tables(&job) && job.by.slice.count == 1 &&
        job.by.indices.count >= job.threads * job.by.tile) {
        job.tables = (hot_cells *)((char *)seam_data(&call->scratch) + job.copy_bytes);
    }
    run_team(job.threads, scatter_share, &job);
}

const operation scatter_operation = {.run = run, .scratch_size = scratch_size};
